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

export function weightedTokens({ tokens }: Passage, weights: ArrayLike<number>): WeightedToken[] {
  return tokens.map(({ text, start, end }, index) => ({ text, start, end, weight: rounded(weights[index]) }));
}
