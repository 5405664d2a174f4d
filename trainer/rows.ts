import type { Token } from '../core/contracts.js';
import type { Lesson, WeightedExample } from './corpus.js';
import { POSITIVE } from './evaluation/metrics.js';
import type { Word, Words } from './words.js';

/** A text ready for training. */
export interface Row extends Lesson {
  words: Word[];
  taught?: Lesson;
  /** The tokens of each span that earns the row its label. */
  spans?: number[][];
}

export function toRow(
  { text, targets, weight, taught, spans }: WeightedExample,
  words: Words,
  maxTokens: number,
): Row {
  const tokens = words.reader.read(text).tokens.slice(0, maxTokens);
  const row = { words: tokens.map((token) => words.of(token)), targets, weight, taught };
  const marked = spans?.map((span) => tokensIn(tokens, span)).filter((span) => span.length > 0);
  return marked?.length ? { ...row, spans: marked } : row;
}

function tokensIn(tokens: Token[], [start, end]: [number, number]): number[] {
  return tokens.flatMap((token, index) => (token.start < end && token.end > start ? [index] : []));
}

const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });

export function sentencesOf(text: string): Intl.SegmentData[] {
  return [...segmenter.segment(text)];
}

/**
 * The sentences of a row that hold none of its spans, as a negative row. A file with spans is often all
 * positive, and without these the model would learn its topic.
 */
export function unmarkedRest({ text, line, targets, weight, spans }: WeightedExample): WeightedExample[] {
  if (!spans?.length) return [];
  const rest = sentencesOf(text)
    .filter(
      ({ segment, index }) => !spans.some(([start, end]) => start < index + segment.length && end > index),
    )
    .map(({ segment }) => segment);
  if (rest.length === 0) return [];
  return [
    { line, weight, text: rest.join(''), targets: targets.map((target) => (target >= POSITIVE ? 0 : NaN)) },
  ];
}
