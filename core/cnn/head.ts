import type { DenseWeights } from './weights.js';

export function pooled({ biases }: DenseWeights, maxima: Float32Array): Float32Array {
  return maxima.map((maximum, filter) => Math.max(0, biases[filter] + maximum));
}

/** In double precision, so that attributions sum to the score far inside any tolerance. */
export function logitsOf({ biases, head, headBiases }: DenseWeights, maxima: Float32Array): Float64Array {
  const logits = new Float64Array(headBiases);
  const filters = biases.length;
  for (let filter = 0; filter < filters; filter++) {
    const activation = biases[filter] + maxima[filter];
    if (activation <= 0) continue;
    for (let label = 0; label < logits.length; label++)
      logits[label] += head[label * filters + filter] * activation;
  }
  return logits;
}
