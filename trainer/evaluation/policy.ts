import { meansHarmless } from '../../core/data/classes.js';
import type { Dataset } from '../../core/data/dataset.js';
import { InputError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import { cutsOf, wilsonLowerBound, type Cut } from './metrics.js';
import { reversedLabels, scoreAll, targetsFor } from './scoring.js';

export interface PolicyGoals {
  /** The share of blocked texts that must deserve it. Default 0.9. */
  precision?: number;
  /** The share of harmful texts that must be reviewed or blocked. Default 0.9. */
  recall?: number;
}

/** What a threshold does on the data. */
export interface Level {
  threshold: number;
  flagged: number;
  precision: number;
  /** The low end of its 95% interval. */
  precisionAtLeast: number;
  recall: number;
}

export interface PolicySuggestion {
  /** As `/v1/moderate` takes it. `block` is null where no threshold reaches the precision. */
  policy: { thresholds: Record<string, { review: number; block: number | null }> };
  evidence: Record<string, { rows: number; review: Level; block?: Level }>;
  /** Labels with too few rows of one kind to choose from. */
  skipped: string[];
  /** As in an `Evaluation`. */
  reversed: string[];
}

/** A threshold that rests on fewer rows than this is luck. */
export const MIN_ROWS = 5;

/** The lowest block threshold that reaches the precision, and the highest review threshold that reaches the recall. */
export function chooseLevels(
  scores: ArrayLike<number>,
  targets: ArrayLike<number>,
  { precision = 0.9, recall = 0.9 }: PolicyGoals = {},
): PolicySuggestion['evidence'][string] | undefined {
  const cuts = cutsOf(scores, targets);
  const all = cuts.at(-1);
  if (!all || Math.min(all.truePositives, all.falsePositives) < MIN_ROWS) return undefined;
  const flaggedBy = (cut: Cut): number => cut.truePositives + cut.falsePositives;
  const levelAt = (index: number): Level => ({
    threshold: shortestBetween(cuts[index + 1]?.threshold ?? 0, cuts[index].threshold),
    flagged: flaggedBy(cuts[index]),
    precision: cuts[index].truePositives / flaggedBy(cuts[index]),
    precisionAtLeast: wilsonLowerBound(cuts[index].truePositives, flaggedBy(cuts[index])),
    recall: cuts[index].truePositives / all.truePositives,
  });

  const block = cuts.findLastIndex(
    (cut, index) =>
      // A lower threshold that only adds wrong blocks is no gain, though the precision may still do.
      cut.truePositives > (cuts[index - 1]?.truePositives ?? 0) &&
      flaggedBy(cut) >= MIN_ROWS &&
      cut.truePositives / flaggedBy(cut) >= precision,
  );
  const review = cuts.findIndex((cut) => cut.truePositives / all.truePositives >= recall);
  return {
    rows: flaggedBy(all),
    review: levelAt(Math.max(review, block)),
    block: block < 0 ? undefined : levelAt(block),
  };
}

/** The middle of two scores, with no more decimals than it takes to part them. */
function shortestBetween(below: number, score: number): number {
  for (let decimals = 2; decimals <= 8; decimals++) {
    const middle = Number(((below + score) / 2).toFixed(decimals));
    if (middle > below && middle <= score) return middle;
  }
  return score;
}

/**
 * @example
 * const { policy } = await suggestPolicy(model, dataset, { precision: 0.95 });
 */
export async function suggestPolicy(
  model: Model,
  dataset: Dataset,
  goals: PolicyGoals = {},
): Promise<PolicySuggestion> {
  const { labels, bands } = model.manifest;
  if (bands)
    throw new InputError(
      `A policy needs scores of harm, and this model tells ${bands.names.join(', ')}.`,
      'model',
    );
  const targetsByLabel = targetsFor(model.manifest, dataset);
  const texts = dataset.examples.map(({ text }) => text);
  const scores = await scoreAll(model, texts);
  const chosen: [string, PolicySuggestion['evidence'][string]][] = [];
  const skipped: string[] = [];
  for (const [label, targets] of targetsByLabel) {
    if (meansHarmless(labels[label])) continue;
    const own = scores.map((row) => row[label]);
    const levels = chooseLevels(own, targets, goals);
    if (levels) chosen.push([labels[label], levels]);
    else skipped.push(labels[label]);
  }
  if (chosen.length === 0) {
    throw new InputError(
      `A policy needs a label with ${MIN_ROWS} or more positive rows and as many negative ones.`,
    );
  }
  const thresholds = chosen.map(([label, { review, block }]) => [
    label,
    { review: review.threshold, block: block?.threshold ?? null },
  ]);
  return {
    policy: { thresholds: Object.fromEntries(thresholds) },
    evidence: Object.fromEntries(chosen),
    skipped,
    reversed: reversedLabels(model.manifest, targetsByLabel, scores),
  };
}
