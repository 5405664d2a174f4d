import type { Model } from '../core/model.js';
import { toProbabilities } from '../core/probability.js';
import { Random } from '../core/random.js';
import { sentencesOf } from './rows.js';

const TEXTS_PER_CALL = 512;
const SENTENCE_CHARACTERS = { least: 10, most: 200 };
/** Scores are rounded to eight decimals, so a score of 0 stands for this. */
const SMALLEST = 1e-8;

export interface TeachingOptions {
  /** Label the texts' sentences in their place. One long review then gives many short rows. */
  sentences?: boolean;
  /** Label this many, chosen by the seed. */
  limit?: number;
  seed?: number;
  /** Divides the logits. Above 1, the labels keep more of the teacher's doubt. */
  temperature?: number;
}

/**
 * Soft labels from a stronger model, as rows of a text and its scores. The labels are model-labelled: say so
 * in the card of whatever learns from them.
 */
export async function* labelWithTeacher(
  teacher: Model,
  source: string[],
  { sentences, limit = Infinity, seed = 1, temperature = 1 }: TeachingOptions = {},
): AsyncGenerator<{ text: string; scores: number[] }[]> {
  const { labels, head } = teacher.manifest;
  const pieces = sentences
    ? source
        .flatMap((text) => sentencesOf(text).map(({ segment }) => segment.trim()))
        .filter(({ length }) => length >= SENTENCE_CHARACTERS.least && length <= SENTENCE_CHARACTERS.most)
    : source;
  const texts = new Random(seed).shuffle([...new Set(pieces)]).slice(0, limit);
  const log = (score: number): number => Math.log(Math.max(score, SMALLEST));
  const logitOf = (score: number): number =>
    (log(score) - (head === 'sigmoid' ? log(1 - score) : 0)) / temperature;

  for (let from = 0; from < texts.length; from += TEXTS_PER_CALL) {
    const results = await teacher.predict(texts.slice(from, from + TEXTS_PER_CALL));
    yield results.map(({ scores }, index) => ({
      text: texts[from + index],
      scores: [
        ...toProbabilities(
          labels.map((label) => logitOf(scores[label])),
          head,
        ),
      ],
    }));
  }
}
