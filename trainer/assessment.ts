import type { Manifest } from '../core/manifest.js';
import { calibrated, fitCalibration, IDENTITY, logLoss, type Calibration } from './calibration.js';
import { indexOfLabel } from './corpus.js';
import { auc, bestF1Threshold, confusion, POSITIVE } from './evaluation/metrics.js';
import type { Learner } from './learner.js';
import type { Preparation } from './prepare.js';
import type { Row } from './rows.js';

/** With fewer rows of a kind than this, dev would choose a threshold by chance. */
const MIN_ROWS_OF_A_KIND = 20;
const DEFAULT_CUTS = [0.4, 0.6];
const CUT_STEP = 0.01;

/** How the weights do on dev, and what dev chooses for them. */
export interface Assessment extends Pick<Manifest, 'thresholds' | 'bands'> {
  /** Calibrated cross-entropy plus the priors' loss. The epoch with the lowest is kept. */
  loss: number;
  metrics: Record<string, number>;
  calibration: Calibration[];
}

/** @param contexts made-up rows, which show whether the priors hold for terms that dev lacks */
export async function assess(
  learner: Learner,
  preparation: Preparation,
  contexts: Row[],
): Promise<Assessment> {
  const { dev, labels, head, base, recipe } = preparation;
  const { logits, priorLoss } = await learner.read(dev);
  // An owner's rows are often picked by hand, so only a dev file may move the scale of the starting model's scores.
  const settled = recipe.dev.length === 0 ? (base?.manifest.labels.length ?? 0) : 0;
  const calibration = fitCalibration(logits, dev, head).map((fit, label) =>
    label < settled || (settled > 0 && head === 'softmax') ? IDENTITY : fit,
  );
  const scores = logits.map((row) => calibrated(row, calibration, head));
  const judges = recipe.judgeBy?.map((name) => indexOfLabel(labels, name)) ?? [...labels.keys()];
  const judged = dev.map((row) => ({
    ...row,
    targets: row.targets.map((target, label) => (judges.includes(label) ? target : NaN)),
  }));
  const loss = logLoss(scores, judged, head) + priorLoss + (await learner.read(contexts)).priorLoss;

  const bandNames = recipe.bands ?? base?.manifest.bands?.names;
  const fixed = new Map(
    Object.entries(recipe.thresholds).map(([name, value]) => [indexOfLabel(labels, name), value]),
  );
  const metrics: Record<string, number> = {};
  const thresholds = labels.map((name, label) => {
    const column = scores.map((row) => row[label]);
    // Between bands, 0.5 is the middle one, not a positive.
    const targets = dev.map(({ targets }) =>
      bandNames && targets[label] === POSITIVE ? NaN : targets[label],
    );
    const positives = targets.filter((target) => target >= POSITIVE).length;
    const negatives = targets.filter((target) => target < POSITIVE).length;
    const canChoose =
      head === 'sigmoid' &&
      !bandNames &&
      label >= settled &&
      Math.min(positives, negatives) >= MIN_ROWS_OF_A_KIND;
    const fallback = base?.manifest.thresholds[label] ?? POSITIVE;
    const threshold = fixed.get(label) ?? (canChoose ? steadyThreshold(column, targets) : fallback);
    if (positives > 0 && negatives > 0) {
      metrics[`${name}.auc`] = auc(column, targets);
      metrics[`${name}.f1`] = confusion(column, targets, threshold).f1;
    }
    return threshold;
  });
  const keptCuts = base?.manifest.bands?.cuts;
  const bands = bandNames && {
    names: bandNames,
    cuts: (settled > 0 ? keptCuts : undefined) ?? chooseCuts(scores, dev) ?? keptCuts ?? DEFAULT_CUTS,
  };
  return { loss, metrics, calibration, thresholds, bands };
}

/**
 * For calibrated scores, F1 peaks at half of its own best value (Lipton et al. 2014). That moves far less
 * from one dev sample to the next than the place where it happens to peak.
 */
function steadyThreshold(scores: number[], targets: number[]): number {
  return Number((confusion(scores, targets, bestF1Threshold(scores, targets)).f1 / 2).toFixed(3));
}

/** The two cuts that give the best mean recall of low, middling and high rows. */
function chooseCuts(scores: Float64Array[], dev: Row[]): number[] | undefined {
  const [low, middle, high] = [-1, 0, 1].map((band) =>
    scores.filter((_, row) => Math.sign(dev[row].targets[0] - POSITIVE) === band).map(([score]) => score),
  );
  if (Math.min(low.length, middle.length, high.length) < MIN_ROWS_OF_A_KIND) return undefined;
  const under = (band: number[], cut: number): number =>
    band.filter((score) => score < cut).length / band.length;
  const best = (from: number, lower: number[], upper: number[]): number =>
    Array.from({ length: POSITIVE / CUT_STEP }, (_, step) => Number((from + step * CUT_STEP).toFixed(2)))
      .map((cut) => ({ cut, gain: under(lower, cut) - under(upper, cut) }))
      .reduce((a, b) => (b.gain > a.gain ? b : a)).cut;
  return [best(0, low, middle), best(POSITIVE, middle, high)];
}
