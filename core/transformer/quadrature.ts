import { sum } from '../collections.js';
import { indexOfMax } from '../manifest.js';
import { sigmoid } from '../probability.js';
import { gaussLegendre } from './gauss.js';
import { hermiteBasis, splineSlopes } from './spline.js';
import { dot, weightedSum } from './vectors.js';

/** An integral has converged when its completeness error is under this. */
export const TOLERANCE = 0.01;
/** A bound on the intervals' errors without their signs, so that large ones cannot pass by cancelling. */
const UNSIGNED_TOLERANCE = 2 * TOLERANCE;
export const FIRST_POINTS = [0, 0.2, 0.4, 0.6, 0.8, 1];
/** The interpolated path costs nothing to sample. */
const SAMPLES_PER_INTERVAL = 32;

export interface PathPoint {
  at: number;
  /** Of the label that is explained. */
  logOdds: number;
  /** For each token, its part in the rate at which the log-odds change along the path. */
  slopes: Float64Array;
}

export type Sample = (positions: number[]) => Promise<PathPoint[]>;

export interface Integral {
  /** Each token's part in the change of the probability. */
  weights: Float64Array;
  baselineScore: number;
  steps: number;
}

function sigmoidSlope(logOdds: number): number {
  return sigmoid(logOdds) * sigmoid(-logOdds);
}

/** The Gauss-Legendre rule, which is also Captum's default. */
export async function integrateFixed(sample: Sample, steps: number): Promise<Integral> {
  const rule = gaussLegendre(steps);
  const [start, ...points] = await sample([0, ...rule.map(({ at }) => at)]);
  const weights = weightedSum(
    points.map(({ slopes }) => slopes),
    points.map(({ logOdds }, index) => rule[index].weight * sigmoidSlope(logOdds)),
  );
  return { weights, baselineScore: sigmoid(start.logOdds), steps };
}

/**
 * A confident model's probability jumps within a hundredth of the path, which a fixed rule needs hundreds
 * of steps to find. The log-odds are far smoother. So they and their gradients are interpolated, and the
 * sigmoid is applied after that. Each interval's integral should equal its change in probability: the
 * interval that misses by most is halved. The weights are never rescaled, so what is left is a true error.
 */
export async function integrateAdaptive(sample: Sample, maxSteps: number): Promise<Integral> {
  const points = await sample(FIRST_POINTS);
  for (;;) {
    const integrate = productRule(points);
    const scores = points.map(({ logOdds }) => sigmoid(logOdds));
    const errors = integrate(points.map(({ slopes }) => sum(slopes))).map(
      (part, index) => part - (scores[index + 1] - scores[index]),
    );
    const sizes = errors.map(Math.abs);
    const isAccurate = Math.abs(sum(errors)) < TOLERANCE && sum(sizes) < UNSIGNED_TOLERANCE;
    if (isAccurate || points.length >= maxSteps) {
      const weights = points[0].slopes.map((_, token) =>
        sum(integrate(points.map(({ slopes }) => slopes[token]))),
      );
      return { weights, baselineScore: scores[0], steps: points.length };
    }
    const worst = indexOfMax(sizes);
    points.splice(worst + 1, 0, ...(await sample([(points[worst].at + points[worst + 1].at) / 2])));
  }
}

/** Given a value at each point, integrates its spline times the sigmoid's slope over each interval. */
function productRule(points: PathPoint[]): (values: number[]) => number[] {
  const knots = points.map(({ at }) => at);
  const cubics = (values: number[], slopes: number[]): number[][] =>
    knots.slice(1).map((end, index) => {
      const width = end - knots[index];
      return [values[index], values[index + 1], slopes[index] * width, slopes[index + 1] * width];
    });

  const bases = Array.from({ length: SAMPLES_PER_INTERVAL }, (_, index) =>
    hermiteBasis((index + 0.5) / SAMPLES_PER_INTERVAL),
  );
  const logOdds = cubics(
    points.map((point) => point.logOdds),
    points.map(({ slopes }) => sum(slopes)),
  );
  const moments = logOdds.map((cubic, index) => {
    const step = (knots[index + 1] - knots[index]) / SAMPLES_PER_INTERVAL;
    return weightedSum(
      bases,
      bases.map((basis) => step * sigmoidSlope(dot(cubic, basis))),
    );
  });
  return (values) =>
    cubics(values, splineSlopes(knots, values)).map((cubic, index) => dot(cubic, moments[index]));
}
