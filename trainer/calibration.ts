import type { CnnWeights } from '../core/cnn/weights.js';
import type { Manifest } from '../core/manifest.js';
import { sigmoid, toProbabilities } from '../core/probability.js';
import type { Row } from './rows.js';

/** A label's calibrated logit is `scale * logit + shift`. */
export interface Calibration {
  scale: number;
  shift: number;
}

export const IDENTITY: Calibration = { scale: 1, shift: 0 };
/** Pulls toward no change, so that a few dev rows cannot bend the scores far. */
const STIFFNESS = { scale: 10, shift: 2 };
const SCALES = { least: 0.2, most: 3 };
const ITERATIONS = 30;

export function calibrated(
  logits: number[],
  calibration: Calibration[],
  head: Manifest['head'],
): Float64Array {
  return toProbabilities(
    logits.map((logit, label) => calibration[label].scale * logit + calibration[label].shift),
    head,
  );
}

/** The weighted mean cross-entropy of scores, over the labels that the rows know. */
export function logLoss(scores: Float64Array[], rows: Row[], head: Manifest['head']): number {
  let [total, weights] = [0, 0];
  const log = (score: number): number => Math.log(Math.max(score, 1e-12));
  rows.forEach(({ targets, weight }, row) => {
    weights += weight;
    targets.forEach((target, label) => {
      if (Number.isNaN(target)) return;
      const score = scores[row][label];
      total -= weight * (target * log(score) + (head === 'sigmoid' ? (1 - target) * log(1 - score) : 0));
    });
  });
  return total / weights;
}

/** Platt scaling for each sigmoid label, or one temperature for a softmax. */
export function fitCalibration(logits: number[][], rows: Row[], head: Manifest['head']): Calibration[] {
  const labels = [...logits[0].keys()];
  if (head === 'sigmoid') return labels.map((label) => fitPlatt(logits, rows, label));

  const withScale = (scale: number): Calibration[] => labels.map(() => ({ scale, shift: 0 }));
  const cost = (scale: number): number => {
    const scores = logits.map((row) => calibrated(row, withScale(scale), head));
    return rows.length * logLoss(scores, rows, head) + (STIFFNESS.scale / 2) * (scale - 1) ** 2;
  };
  let { least, most } = SCALES;
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const third = (most - least) / 3;
    if (cost(least + third) < cost(most - third)) most -= third;
    else least += third;
  }
  return withScale((least + most) / 2);
}

/** Newton's method, with short steps: full ones overshoot on scores that are far too confident. */
function fitPlatt(logits: number[][], rows: Row[], label: number): Calibration {
  let { scale, shift } = IDENTITY;
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    let [byScale, byShift] = [STIFFNESS.scale * (scale - 1), STIFFNESS.shift * shift];
    let [scaleScale, scaleShift, shiftShift] = [STIFFNESS.scale, 0, STIFFNESS.shift];
    rows.forEach(({ targets, weight }, row) => {
      if (Number.isNaN(targets[label])) return;
      const logit = logits[row][label];
      const score = sigmoid(scale * logit + shift);
      const [error, curvature] = [weight * (score - targets[label]), weight * score * (1 - score)];
      byScale += error * logit;
      byShift += error;
      scaleScale += curvature * logit * logit;
      scaleShift += curvature * logit;
      shiftShift += curvature;
    });
    const determinant = scaleScale * shiftShift - scaleShift ** 2;
    const scaleStep = (shiftShift * byScale - scaleShift * byShift) / determinant;
    const shiftStep = (scaleScale * byShift - scaleShift * byScale) / determinant;
    const damping = Math.max(1, Math.abs(scaleStep) / 0.1, Math.abs(shiftStep) / 0.5);
    scale = Math.min(SCALES.most, Math.max(SCALES.least, scale - scaleStep / damping));
    shift -= shiftStep / damping;
  }
  return { scale, shift };
}

/** Calibration inside the last layer keeps Integrated Gradients exact. */
export function foldCalibration(weights: CnnWeights, calibration: Calibration[]): CnnWeights {
  const { filters } = weights.layout;
  return {
    ...weights,
    head: weights.head.map((value, at) => value * calibration[Math.floor(at / filters)].scale),
    headBiases: weights.headBiases.map(
      (value, label) => value * calibration[label].scale + calibration[label].shift,
    ),
  };
}
