import fc from 'fast-check';
import { equalityDifferences, rowsByTerm } from '../../../trainer/evaluation/fairness.js';
import {
  auc,
  bestF1Threshold,
  calibrationError,
  confusion,
  wilsonLowerBound,
} from '../../../trainer/evaluation/metrics.js';
import { chooseLevels, MIN_ROWS } from '../../../trainer/evaluation/policy.js';

const row = fc.tuple(fc.integer({ min: 0, max: 20 }), fc.constantFrom(0, 0.2, 0.5, 1, NaN));
const samples = fc
  .array(row, { minLength: 30, maxLength: 80 })
  .map((rows) => ({ scores: rows.map(([score]) => score / 20), targets: rows.map(([, target]) => target) }));
const check = (predicate: (sample: { scores: number[]; targets: number[] }) => void) =>
  fc.assert(fc.property(samples, predicate), { seed: 1 });

test('AUC is the share of pairs in the right order', () => {
  check(({ scores, targets }) => {
    const positives = scores.filter((_, row) => targets[row] >= 0.5);
    const negatives = scores.filter((_, row) => targets[row] < 0.5);
    const wins = positives.flatMap((high) => negatives.map((low) => (Math.sign(high - low) + 1) / 2));
    expect(auc(scores, targets)).toBeCloseTo(wins.reduce((a, b) => a + b) / wins.length, 12);
  });
  expect(auc([0.1, 0.9], [1, 1])).toBeNaN();
});

test('no threshold has a better F1 than the best', () => {
  check(({ scores, targets }) => {
    const best = Math.max(...scores.map((threshold) => confusion(scores, targets, threshold).f1));
    expect(confusion(scores, targets, bestF1Threshold(scores, targets)).f1).toBeCloseTo(best, 12);
  });
});

test('errors are shares of the rows whose label is known', () => {
  expect(confusion([0.9, 0.5, 0.7, 0.1, 0.2, 0.9], [1, 0, 0, 1, 0, NaN], 0.5)).toEqual({
    accuracy: 0.4,
    precision: 1 / 3,
    recall: 0.5,
    f1: 0.4,
    fp: 0.4,
    fn: 0.2,
  });
});

test('calibration error weighs each bin by its rows', () => {
  expect(calibrationError([0.25, 0.25, 0.25, 0.25], [1, 0, 0, 0])).toBe(0);
  expect(calibrationError([1, 1, 1, 0.2, 0.5], [1, 1, 0, 0, NaN])).toBeCloseTo((1 + 0.2) / 4, 12);
});

test("Wilson's bound solves its defining equation", () => {
  const low = wilsonLowerBound(17, 19);
  expect(17 / 19 - low).toBeCloseTo(1.96 * Math.sqrt((low * (1 - low)) / 19), 12);
});

test('terms match as whole words', () => {
  const found = rowsByTerm(
    ['Gay, gay!', 'a nosegay', 'African-American'],
    ['gay', 'african american', 'deaf'],
  );
  expect(Object.fromEntries(found)).toEqual({ gay: [0], 'african american': [2] });
});

test('FPED and FNED sum the distances from the overall rates', () => {
  const termRows = new Map(Object.entries({ a: [0, 1, 2], b: [3, 4, 5], c: [6] }));
  const { fped, fned } = equalityDifferences([1, 1, 1, 0, 0, 0, 0], [0, 0, 1, 0, 0, 1, 0], termRows);
  expect(fped).toBeCloseTo(0.6 + 0.4 + 0.4, 12);
  expect(fned).toBeCloseTo(0.5 + 0.5, 12);
});

test('a policy meets its goals, and blocks as much as the precision allows', () => {
  check(({ scores, targets }) => {
    const levels = chooseLevels(scores, targets, { precision: 0.6, recall: 0.8 });
    fc.pre(levels !== undefined);
    const { review, block } = levels!;
    const at = (threshold: number) => confusion(scores, targets, threshold);
    const isEnough = (threshold: number) =>
      scores.filter((score, row) => score >= threshold && targets[row] >= 0).length >= MIN_ROWS;
    const reachable = scores
      .filter(isEnough)
      .map(at)
      .filter(({ precision }) => precision >= 0.6);
    expect(at(review.threshold).recall).toBeGreaterThanOrEqual(0.8);
    if (!block) return;
    expect(review.threshold).toBeLessThanOrEqual(block.threshold);
    expect(at(block.threshold).precision).toBeGreaterThanOrEqual(0.6);
    expect(at(block.threshold).recall).toBe(Math.max(...reachable.map(({ recall }) => recall)));
  });
});
