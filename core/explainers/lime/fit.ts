import { pacer } from '../../pacer.js';
import { PackedMasks } from './packed-masks.js';
import type { Samples } from './samples.js';

/** The solver stops when its residual has shrunk by this factor, far inside the noise of sampling. */
const TOLERANCE = 1e-6;
const MAX_ITERATIONS = 300;
/** Scores that vary less than this are constant, but for rounding. */
const MIN_VARIANCE = 1e-24;

export interface LinearFit {
  coefficients: Float64Array;
  intercept: number;
  r2: number;
}

/**
 * Weighted ridge regression of the targets on the masks, with a free intercept. Random masks are nearly
 * orthogonal, so conjugate gradients need few steps, and no features x features matrix is ever formed.
 */
export async function fitLinear(
  { masks, features, weights }: Samples,
  targets: Float64Array,
  ridge: number,
  signal?: AbortSignal,
): Promise<LinearFit> {
  const design = new PackedMasks(masks, features);
  const totalWeight = weights.reduce((sum, weight) => sum + weight);
  const meanOf = (values: Float64Array): number => dot(weights, values) / totalWeight;
  const scratch = new Float64Array(targets.length);

  /** Centring the values stands in for the intercept. */
  function covariances(values: Float64Array): Float64Array {
    const mean = meanOf(values);
    for (let row = 0; row < values.length; row++) scratch[row] = weights[row] * (values[row] - mean);
    return design.sumByColumn(scratch);
  }
  function varianceOf(values: Float64Array): number {
    const mean = meanOf(values);
    for (let row = 0; row < values.length; row++) scratch[row] = (values[row] - mean) ** 2;
    return meanOf(scratch);
  }

  const variance = varianceOf(targets);
  if (variance < MIN_VARIANCE)
    return { coefficients: new Float64Array(features), intercept: targets[0], r2: 1 };

  const coefficients = await solve(
    (vector) => addScaled(covariances(design.sumByRow(vector, scratch)), vector, ridge),
    covariances(targets),
    signal,
  );
  const residuals = addScaled(targets.slice(), design.sumByRow(coefficients, scratch), -1);
  return { coefficients, intercept: meanOf(residuals), r2: 1 - varianceOf(residuals) / variance };
}

/** Conjugate gradients for `multiply(solution) = residual`. Uses up `residual`. */
async function solve(
  multiply: (vector: Float64Array) => Float64Array,
  residual: Float64Array,
  signal?: AbortSignal,
): Promise<Float64Array> {
  const pause = pacer(signal);
  const solution = new Float64Array(residual.length);
  let direction: Float64Array = residual.slice();
  let error = dot(residual, residual);
  const goal = error * TOLERANCE ** 2;
  for (let iteration = 0; iteration < MAX_ITERATIONS && error > goal; iteration++) {
    const product = multiply(direction);
    const step = error / dot(direction, product);
    addScaled(solution, direction, step);
    addScaled(residual, product, -step);
    const previous = error;
    error = dot(residual, residual);
    direction = addScaled(residual.slice(), direction, error / previous);
    await pause();
  }
  return solution;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** In place. */
function addScaled(target: Float64Array, values: Float64Array, scale: number): Float64Array {
  for (let at = 0; at < target.length; at++) target[at] += scale * values[at];
  return target;
}
