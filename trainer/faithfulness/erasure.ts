import { sum } from '../../core/collections.js';
import type { Network, Passage } from '../../core/contracts.js';

/** The shares of a text's words that are erased or kept, as in ERASER (DeYoung et al. 2020). */
const SHARES = [0.01, 0.05, 0.1, 0.2, 0.5];

export interface Erasure {
  /** The mean score without the top words. */
  without: number;
  /** The mean score of the top words alone. */
  alone: number;
}

/** @param ranking the passage's tokens, most important first */
export async function erase(
  network: Network,
  passage: Passage,
  label: number,
  ranking: number[],
): Promise<Erasure> {
  const features = ranking.length;
  const featureOf = new Int32Array(features);
  ranking.forEach((token, rank) => (featureOf[token] = rank));
  const masks = new Uint8Array(2 * SHARES.length * features);
  for (const [index, share] of SHARES.entries()) {
    const top = Math.ceil(share * features);
    const [without, alone] = [index * features, (SHARES.length + index) * features];
    masks.fill(1, without + top, without + features).fill(1, alone, alone + top);
  }
  const scores = await network.scoreSubsets(passage, { featureOf, features, masks }, label);
  const meanFrom = (first: number): number =>
    sum(scores.subarray(first, first + SHARES.length)) / SHARES.length;
  return { without: meanFrom(0), alone: meanFrom(SHARES.length) };
}
