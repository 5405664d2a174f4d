import type { Network, Passage } from '../contracts.js';
import type { Manifest } from '../manifest.js';
import { rounded, type Explanation, type WeightedToken } from '../results.js';

/** A batch of texts to explain. */
export interface Subject {
  network: Network;
  manifest: Manifest;
  passages: Passage[];
  /** The index of the score to explain, given a passage's scores. */
  pickLabel: (scores: Float64Array) => number;
  signal?: AbortSignal;
}

/** Each method returns the scores too, so that the commonest request takes one pass through the network. */
export type Explainer<Options, Result extends Explanation> = (
  subject: Subject,
  options: Options,
) => Promise<{ scores: Float64Array; explanation: Result }[]>;

/** Each is a copy, because V8 would take the literal itself for long-lived after one large batch, and make it slowly. */
export function weightedTokens({ tokens }: Passage, weights: ArrayLike<number>): WeightedToken[] {
  return tokens.map(({ text, start, end }, index) =>
    Object.assign({}, { text, start, end, weight: rounded(weights[index]) }),
  );
}

/** For the methods that first score the whole batch, and then work on one text at a time. */
export async function explainEach<Result>(
  { network, manifest, passages, pickLabel, signal }: Subject,
  explain: (passage: Passage, label: number, scores: Float64Array, index: number) => Promise<Result> | Result,
): Promise<{ scores: Float64Array; explanation: Result & { label: string } }[]> {
  const results = [];
  for (const [index, scores] of (await network.score(passages, signal)).entries()) {
    const label = pickLabel(scores);
    const result = await explain(passages[index], label, scores, index);
    results.push({ scores, explanation: { label: manifest.labels[label], ...result } });
  }
  return results;
}

/** Numbers the distinct keys in the order of their first use. */
export function numbered<Key>(keys: Key[]): { numbers: Int32Array; distinct: Key[] } {
  const numberOf = new Map<Key, number>();
  const numbers = new Int32Array(keys.length);
  keys.forEach((key, index) => {
    if (!numberOf.has(key)) numberOf.set(key, numberOf.size);
    numbers[index] = numberOf.get(key)!;
  });
  return { numbers, distinct: [...numberOf.keys()] };
}
