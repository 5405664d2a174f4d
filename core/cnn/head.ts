import { MAX_FILTERS, type DenseWeights } from './weights.js';

/** Shared between calls, which never overlap. */
const activations = new Float64Array(MAX_FILTERS);

function activate<Target extends Float32Array | Float64Array>(
  biases: Float32Array,
  maxima: Float32Array,
  target: Target,
): Target {
  for (let filter = 0; filter < maxima.length; filter++) {
    const sum = biases[filter] + maxima[filter];
    // ReLU, with no branch to mispredict.
    target[filter] = (sum + Math.abs(sum)) / 2;
  }
  return target;
}

export function pooled({ biases }: DenseWeights, maxima: Float32Array): Float32Array {
  return activate(biases, maxima, new Float32Array(maxima.length));
}

/** In double precision, so that attributions sum to the score far inside any tolerance. */
export function logitsOf({ biases, head, headBiases }: DenseWeights, maxima: Float32Array): Float64Array {
  const filters = biases.length;
  activate(biases, maxima, activations);
  const logits = new Float64Array(headBiases);
  for (let label = 0, at = 0; label < logits.length; label++) {
    let logit = 0;
    for (let filter = 0; filter < filters; filter++) logit += head[at++] * activations[filter];
    logits[label] += logit;
  }
  return logits;
}
