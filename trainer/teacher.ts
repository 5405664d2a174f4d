import { chunks } from '../core/collections.js';
import type { Manifest } from '../core/manifest.js';
import type { Model } from '../core/model.js';
import { toProbabilities } from '../core/probability.js';
import { Random } from '../core/random.js';
import type { Lesson } from './corpus.js';
import { sentencesOf } from './rows.js';

const TEXTS_PER_CALL = 512;
const SENTENCE_CHARACTERS = { least: 10, most: 200 };
/** Scores are rounded to eight decimals, so a score of 0 stands for this. */
const SMALLEST = 1e-8;

export interface TeachingOptions {
  /** Label the texts' sentences in their place. One long review then gives many short rows. */
  sentences?: boolean;
  /** Skip texts of more characters. */
  maxLength?: number;
  /** Label this many, chosen by the seed. */
  limit?: number;
  seed?: number;
}

/**
 * Soft labels from a stronger model, as rows of a text and its scores. The labels are model-labelled: say so
 * in the card of whatever learns from them.
 */
export async function* labelWithTeacher(
  teacher: Model,
  source: string[],
  { sentences, maxLength = Infinity, limit = Infinity, seed = 1 }: TeachingOptions = {},
): AsyncGenerator<{ text: string; scores: number[] }[]> {
  const { labels } = teacher.manifest;
  const pieces = sentences
    ? source
        .flatMap((text) => sentencesOf(text).map(({ segment }) => segment.trim()))
        .filter(({ length }) => length >= SENTENCE_CHARACTERS.least && length <= SENTENCE_CHARACTERS.most)
    : source;
  const texts = new Random(seed)
    .shuffle([...new Set(pieces)].filter(({ length }) => length <= maxLength))
    .slice(0, limit);

  for (const part of chunks(texts, TEXTS_PER_CALL)) {
    const results = await teacher.predict(part);
    yield results.map(({ scores }, index) => ({
      text: part[index],
      scores: labels.map((label) => scores[label]),
    }));
  }
}

/** The scores that the teacher's logits give when they are divided by the temperature. */
export function softened({ targets, weight }: Lesson, head: Manifest['head'], temperature: number): Lesson {
  const log = (score: number): number => Math.log(Math.max(score, SMALLEST));
  const logits = targets.map(
    (score) => (log(score) - (head === 'sigmoid' ? log(1 - score) : 0)) / temperature,
  );
  return { targets: [...toProbabilities(logits, head)], weight };
}
