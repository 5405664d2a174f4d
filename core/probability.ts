import type { Manifest } from './manifest.js';

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

export function toProbabilities(logits: ArrayLike<number>, head: Manifest['head']): Float64Array {
  const scores = new Float64Array(logits);
  if (head === 'sigmoid') return scores.map(sigmoid);
  const highest = Math.max(...scores);
  let total = 0;
  for (let index = 0; index < scores.length; index++)
    total += scores[index] = Math.exp(scores[index] - highest);
  return scores.map((score) => score / total);
}
