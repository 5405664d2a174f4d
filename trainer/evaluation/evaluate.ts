import { join } from 'node:path';
import type { Dataset } from '../../core/data/dataset.js';
import { readTerms } from '../../core/data/terms.js';
import type { Model } from '../../core/model.js';
import { PACKAGE_ROOT } from '../../core/shipped.js';
import { classMetrics, type ClassMetrics } from './classes.js';
import { equalityDifferences, rowsByTerm, type Fairness } from './fairness.js';
import {
  auc,
  calibrationBins,
  calibrationError,
  confusion,
  POSITIVE,
  type CalibrationBin,
  type Confusion,
} from './metrics.js';
import { decisionOf, reversedLabels, scoreAll, targetsFor } from './scoring.js';

export interface EvaluateOptions {
  /** Identity terms. Default: the list that the shipped models are trained with. */
  terms?: string[];
  /** For every label, in place of the model's own. */
  threshold?: number;
}

export interface Metrics extends Confusion {
  /** Those whose label is known. */
  rows: number;
  positives: number;
  auc: number;
  calibrationError: number;
}

export interface LabelEvaluation extends Metrics {
  /** Absent where the highest class wins. */
  threshold?: number;
  calibration: CalibrationBin[];
  /** On the rows that hold an identity term, if there are any. */
  withTerms?: Metrics;
  fairness?: Fairness;
}

export interface Evaluation {
  version: string;
  rows: number;
  labels: Record<string, LabelEvaluation>;
  classes?: ClassMetrics;
  /** The data's labels that the model has no score for. */
  ignored: string[];
  /** Labels whose positive rows score well below their negative ones, as when a column's 1 means harmless. */
  reversed: string[];
}

/**
 * @example
 * const model = await loadModel('toxicity');
 * const { labels } = await evaluate(model, await readDataset('test.csv', { known: model.manifest.labels }));
 * labels.toxic.auc;
 */
export async function evaluate(
  model: Model,
  dataset: Dataset,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const { manifest, version } = model;
  const targetsByLabel = targetsFor(manifest, dataset);
  const texts = dataset.examples.map(({ text }) => text);
  const terms = options.terms ?? (await readTerms(join(PACKAGE_ROOT, 'models', 'identity-terms.txt')));
  const termRows = rowsByTerm(texts, terms);
  const rowsWithTerms = new Set([...termRows.values()].flat());
  const allScores = await scoreAll(model, texts);

  const labels = [...targetsByLabel].map(([label, targets]): [string, LabelEvaluation] => {
    const { threshold, flag } = decisionOf(manifest, label, options.threshold);
    const scores = allScores.map((row) => row[label]);
    const flags = allScores.map(flag);
    const withTerms = metricsOf(
      scores,
      flags,
      targets.map((target, row) => (rowsWithTerms.has(row) ? target : NaN)),
    );
    const evaluation = {
      threshold,
      ...metricsOf(scores, flags, targets),
      calibration: calibrationBins(scores, targets),
      ...(withTerms.rows > 0 && { withTerms, fairness: equalityDifferences(flags, targets, termRows) }),
    };
    return [manifest.labels[label], evaluation];
  });
  return {
    version,
    rows: texts.length,
    labels: Object.fromEntries(labels),
    classes: classMetrics(manifest, dataset, allScores),
    ignored: dataset.labels.filter((label) => !manifest.labels.includes(label)),
    reversed: reversedLabels(manifest, targetsByLabel, allScores),
  };
}

function metricsOf(scores: number[], flags: number[], targets: number[]): Metrics {
  const positives = targets.filter((target) => target >= POSITIVE).length;
  return {
    rows: targets.filter((target) => !Number.isNaN(target)).length,
    positives,
    auc: auc(scores, targets),
    ...confusion(flags, targets, 0.5),
    ...(positives === 0 && { precision: NaN, recall: NaN, f1: NaN }),
    calibrationError: calibrationError(scores, targets),
  };
}
