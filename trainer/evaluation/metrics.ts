import { sum } from '../../core/collections.js';

/** Rows whose target is NaN are skipped throughout. A target of 0.5 or more is positive. */
export const POSITIVE = 0.5;

export interface Confusion {
  accuracy: number;
  precision: number;
  recall: number;
  f1: number;
  /** False positives and false negatives, as shares of all rows. */
  fp: number;
  fn: number;
}

/** What happens when every score from `threshold` up is flagged. */
export interface Cut {
  threshold: number;
  truePositives: number;
  falsePositives: number;
}

/** One cut for each distinct score, from the highest down. The last flags every row. */
export function cutsOf(scores: ArrayLike<number>, targets: ArrayLike<number>): Cut[] {
  const [negatives, positives] = [false, true].map((isPositive) =>
    Float64Array.from(scores)
      .filter((_, row) => (isPositive ? targets[row] >= POSITIVE : targets[row] < POSITIVE))
      .sort()
      .reverse(),
  );
  const cuts: Cut[] = [];
  let [truePositives, falsePositives] = [0, 0];
  while (truePositives < positives.length || falsePositives < negatives.length) {
    const threshold = Math.max(positives[truePositives] ?? -Infinity, negatives[falsePositives] ?? -Infinity);
    if (Number.isNaN(threshold)) throw new RangeError('A score is NaN.');
    while (positives[truePositives] === threshold) truePositives++;
    while (negatives[falsePositives] === threshold) falsePositives++;
    cuts.push({ threshold, truePositives, falsePositives });
  }
  return cuts;
}

/** The area under the ROC curve, with half credit for ties. NaN unless both classes are present. */
export function auc(scores: ArrayLike<number>, targets: ArrayLike<number>): number {
  let area = 0;
  let last = { truePositives: 0, falsePositives: 0 };
  for (const cut of cutsOf(scores, targets)) {
    area += ((cut.falsePositives - last.falsePositives) * (cut.truePositives + last.truePositives)) / 2;
    last = cut;
  }
  return area / (last.truePositives * last.falsePositives);
}

/** True when the positive rows score well below the negative ones, by more than chance explains. */
export function looksReversed(scores: number[], targets: number[]): boolean {
  const positives = targets.filter((target) => target >= POSITIVE).length;
  const negatives = targets.filter((target) => target < POSITIVE).length;
  // Of the AUC of random scores, as in the Mann-Whitney test, here one-sided at 5%.
  const standardError = Math.sqrt((positives + negatives + 1) / (12 * positives * negatives));
  return auc(scores, targets) < 0.5 - Math.max(0.1, 1.645 * standardError);
}

/** Precision, recall and F1 are 0 where they would divide by zero. */
export function confusion(
  scores: ArrayLike<number>,
  targets: ArrayLike<number>,
  threshold: number,
): Confusion {
  let [rows, tp, fp, fn] = [0, 0, 0, 0];
  for (let row = 0; row < scores.length; row++) {
    if (Number.isNaN(targets[row])) continue;
    rows++;
    const isFlagged = scores[row] >= threshold;
    if (targets[row] < POSITIVE) fp += Number(isFlagged);
    else if (isFlagged) tp++;
    else fn++;
  }
  return {
    accuracy: (rows - fp - fn) / rows,
    precision: tp && tp / (tp + fp),
    recall: tp && tp / (tp + fn),
    f1: tp && (2 * tp) / (2 * tp + fp + fn),
    fp: fp / rows,
    fn: fn / rows,
  };
}

/** Halfway between the last score that the best cut flags and the next. 0.5 unless both classes are present. */
export function bestF1Threshold(scores: ArrayLike<number>, targets: ArrayLike<number>): number {
  const cuts = cutsOf(scores, targets);
  const all = cuts.at(-1);
  if (!all?.truePositives || !all.falsePositives) return 0.5;
  const f1 = (cut: Cut): number =>
    cut.truePositives / (cut.truePositives + cut.falsePositives + all.truePositives);
  const best = cuts.reduce((best, cut, index) => (f1(cut) > f1(cuts[best]) ? index : best), 0);
  return (cuts[best].threshold + (cuts[best + 1] ?? cuts[best]).threshold) / 2;
}

export interface CalibrationBin {
  rows: number;
  meanScore: number;
  meanTarget: number;
}

/** The bins that hold rows, of ten of equal width. Soft targets count at their value. */
export function calibrationBins(scores: ArrayLike<number>, targets: ArrayLike<number>): CalibrationBin[] {
  const bins = Array.from({ length: 10 }, () => ({ rows: 0, score: 0, target: 0 }));
  for (let row = 0; row < scores.length; row++) {
    if (Number.isNaN(targets[row])) continue;
    const bin = bins[Math.min(Math.floor(scores[row] * bins.length), bins.length - 1)];
    bin.rows++;
    bin.score += scores[row];
    bin.target += targets[row];
  }
  return bins
    .filter(({ rows }) => rows > 0)
    .map(({ rows, score, target }) => ({ rows, meanScore: score / rows, meanTarget: target / rows }));
}

/** Expected calibration error: the mean distance, over rows, between a bin's score and its target. */
export function calibrationError(scores: ArrayLike<number>, targets: ArrayLike<number>): number {
  const bins = calibrationBins(scores, targets);
  const gaps = bins.map(({ rows, meanScore, meanTarget }) => rows * Math.abs(meanScore - meanTarget));
  return sum(gaps) / sum(bins.map(({ rows }) => rows));
}

/** The low end of Wilson's 95% interval for a share. */
export function wilsonLowerBound(hits: number, rows: number): number {
  const z = 1.96;
  return (
    rows && (hits + (z * z) / 2 - z * Math.sqrt((hits * (rows - hits)) / rows + (z * z) / 4)) / (rows + z * z)
  );
}

export function mean(values: number[]): number {
  return sum(values) / values.length;
}
