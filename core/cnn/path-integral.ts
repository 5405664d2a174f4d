import type { Manifest } from '../manifest.js';
import { sigmoid, toProbabilities } from '../probability.js';
import { MAX_FILTERS, type DenseWeights } from './weights.js';

const FLAT = 1e-6;
const KNOT_RESOLUTION = 2 ** 40;
/** Shared between calls, which never overlap: making a typed array costs more than filling one. */
const keys = new Float64Array(MAX_FILTERS);
/** Positive floats have the order of their bits, and integers sort faster. */
const keyBits = new BigUint64Array(keys.buffer);
const GAUSS = [
  { node: 0.5 - Math.sqrt(0.15), weight: 5 / 18 },
  { node: 0.5, weight: 8 / 18 },
  { node: 0.5 + Math.sqrt(0.15), weight: 5 / 18 },
];

/** Adds to `totals`, for each logit, the integral of d(score)/d(logit) over a piece where logits are linear. */
type PieceIntegral = (
  logits: Float64Array,
  slopes: Float64Array,
  length: number,
  totals: Float64Array,
) => void;

/** Takes the pieces in order, each starting from the score at which the last one ended. */
function sigmoidPiece(score: number): PieceIntegral {
  return (logits, slopes, length, totals) => {
    const rise = slopes[0] * length;
    const after = sigmoid(logits[0] + rise);
    totals[0] += length * (Math.abs(rise) < FLAT ? after * (1 - after) : (after - score) / rise);
    score = after;
  };
}

function softmaxPiece(label: number): PieceIntegral {
  return (logits, slopes, length, totals) => {
    // Three Gauss points are exact to about 1e-9 while no two logits drift apart by more than a half.
    const parts = Math.min(1000, Math.ceil(2 * length * (Math.max(...slopes) - Math.min(...slopes))) || 1);
    for (let part = 0; part < parts; part++) {
      for (const { node, weight } of GAUSS) {
        const along = ((part + node) / parts) * length;
        const scores = toProbabilities(
          logits.map((logit, index) => logit + slopes[index] * along),
          'softmax',
        );
        for (let index = 0; index < totals.length; index++) {
          totals[index] +=
            ((weight * length) / parts) * scores[label] * (Number(index === label) - scores[index]);
        }
      }
    }
  };
}

/**
 * For each filter, the mean of d(score)/d(maximum) on the straight path from the baseline to the text.
 * At the point a, a filter gives relu(bias + a * maximum): it turns on at most once, at -bias / maximum,
 * and between those knots the logits are linear. docs/architecture.md has the derivation.
 */
export function meanGradients(
  { biases, head }: DenseWeights,
  kind: Manifest['head'],
  baselineLogits: Float64Array,
  maxima: Float32Array,
  label: number,
): Float64Array {
  const filters = maxima.length;
  // A sigmoid score depends on its own logit alone.
  const [first, outputs] = kind === 'sigmoid' ? [label, 1] : [0, baselineLogits.length];
  const integrate = kind === 'sigmoid' ? sigmoidPiece(sigmoid(baselineLogits[label])) : softmaxPiece(label);
  const rows = head.subarray(first * filters);

  // A knot and its filter share one number, so that the engine's own numeric sort orders them.
  // Filters that are on from the start need no sorting, and go first.
  let [active, late] = [0, filters];
  for (let filter = 0; filter < filters; filter++) {
    if (maxima[filter] === 0 || biases[filter] + maxima[filter] <= 0) continue;
    if (outputs === 1 && rows[filter] === 0) continue;
    const knot = -biases[filter] / maxima[filter];
    if (knot <= 0) keys[active++] = filter;
    else keys[--late] = Math.floor(knot * KNOT_RESOLUTION) * MAX_FILTERS + filter;
  }
  keyBits.subarray(late, filters).sort();
  keys.copyWithin(active, late, filters);
  active += filters - late;

  const logits = baselineLogits.slice(first, first + outputs);
  const slopes = new Float64Array(outputs);
  const totals = new Float64Array(outputs);
  const gradients = new Float64Array(filters);
  const filterOf = (key: number): number => (key - Math.floor(key / MAX_FILTERS) * MAX_FILTERS) | 0;
  let position = 0;
  for (let index = 0; index < active; index++) {
    const filter = filterOf(keys[index]);
    const length = -biases[filter] / maxima[filter] - position;
    if (length > 0) {
      integrate(logits, slopes, length, totals);
      for (let output = 0; output < outputs; output++) logits[output] += slopes[output] * length;
      position += length;
    }
    // A filter gets the whole path's integral, less the part before its knot.
    for (let output = 0; output < outputs; output++) {
      gradients[filter] -= rows[output * filters + filter] * totals[output];
      slopes[output] += rows[output * filters + filter] * maxima[filter];
    }
  }
  integrate(logits, slopes, 1 - position, totals);
  for (let index = 0; index < active; index++) {
    const filter = filterOf(keys[index]);
    for (let output = 0; output < outputs; output++)
      gradients[filter] += rows[output * filters + filter] * totals[output];
  }
  return gradients;
}
