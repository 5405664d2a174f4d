import type { Model } from '../../core/model.js';
import { ownersOf, splitWords } from '../../core/transformer/words.js';

/** What the Python pipeline and Captum give for a text. Spans and weights are by word piece. */
export interface Reference {
  text: string;
  steps: number;
  scores: number[];
  spans: number[][];
  weights: number[];
}

export function largestGap(left: number[], right: number[]): number {
  return left.length === right.length
    ? Math.max(0, ...left.map((value, index) => Math.abs(value - right[index])))
    : NaN;
}

export function wordWeights({ text, spans, weights }: Reference): number[] {
  const words = splitWords(text);
  const totals = words.map(() => 0);
  for (const [piece, owners] of ownersOf(spans, words).entries()) {
    for (const word of owners) totals[word] += weights[piece] / owners.length;
  }
  return totals;
}

/** The largest difference from the references' scores, with each text alone and with all in one batch. */
export async function scoreGap(model: Model, references: Reference[]): Promise<number> {
  const texts = references.map(({ text }) => text);
  const results = await model.predict(texts);
  for (const text of texts) results.push(...(await model.predict([text])));
  return largestGap(
    results.flatMap(({ scores }) => Object.values(scores)),
    [...references, ...references].flatMap(({ scores }) => scores),
  );
}
