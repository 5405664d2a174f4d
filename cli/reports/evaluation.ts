import type { ClassMetrics } from '../../trainer/evaluation/classes.js';
import type { Evaluation, LabelEvaluation, Metrics } from '../../trainer/evaluation/evaluate.js';
import { fixed, percent } from '../../trainer/evaluation/figures.js';
import { MIN_ROWS, type Level, type PolicySuggestion } from '../../trainer/evaluation/policy.js';
import { oneLine, sections, table } from '../tables.js';

const FIGURES = {
  AUC: 'auc',
  accuracy: 'accuracy',
  precision: 'precision',
  recall: 'recall',
  F1: 'f1',
  FP: 'fp',
  FN: 'fn',
  ECE: 'calibrationError',
} as const;
const HEADER = ['label', 'rows', 'positive', ...Object.keys(FIGURES)];

export function evaluationText({ labels, classes, ignored, rows }: Evaluation): string {
  const all = Object.entries(labels);
  const withTerms = all.flatMap(([label, { withTerms, fairness }]) =>
    withTerms
      ? [[...cellsOf(label, withTerms), fairness!.terms.length, fixed(fairness!.fped), fixed(fairness!.fned)]]
      : [],
  );
  return sections([
    `Whole file (${rows} rows)\n${table(
      [...HEADER, 'threshold'],
      all.map(([label, metrics]) => [...cellsOf(label, metrics), fixed(metrics.threshold)]),
    )}`,
    withTerms.length > 0 &&
      `Rows with identity terms\n${table([...HEADER, 'terms', 'FPED', 'FNED'], withTerms)}`,
    classes && classesText(classes),
    calibrationText(...all[0]),
    'FP and FN are shares of all rows. ECE is the expected calibration error.',
    withTerms.length > 0 &&
      'FPED and FNED are sums over terms, which terms with few rows inflate. "priorlens audit" gives each term the same rows.',
    ignored.length > 0 && `The model has no score for: ${oneLine(ignored.join(', '))}.`,
  ]);
}

function cellsOf(label: string, metrics: Metrics): (string | number)[] {
  return [
    label,
    metrics.rows,
    metrics.positives,
    ...Object.values(FIGURES).map((name) => fixed(metrics[name])),
  ];
}

function classesText({ names, accuracy, macroF1, counts }: ClassMetrics): string {
  const matrix = table(
    ['true \\ predicted', ...names],
    names.map((name, index) => [name, ...counts[index]]),
  );
  return `Classes: accuracy ${fixed(accuracy)}, macro F1 ${fixed(macroF1)}\n${matrix}`;
}

function calibrationText(label: string, { calibration }: LabelEvaluation): string {
  const bins = calibration.map(({ meanScore, meanTarget, rows }) => [
    fixed(meanScore),
    fixed(meanTarget),
    rows,
  ]);
  return `Calibration of ${oneLine(label)}\n${table(['mean score', 'mean label', 'rows'], bins)}`;
}

export function policyEvidenceText({ evidence, skipped }: PolicySuggestion): string {
  const entries = Object.entries(evidence);
  const rows = entries.flatMap(([label, { rows, review, block }]) => {
    const cells = (action: string, level: Level): (string | number)[] => [
      ...[label, action, level.threshold],
      ...[level.flagged / rows, level.precision, level.precisionAtLeast, level.recall].map(percent),
    ];
    return [...(block ? [cells('block', block)] : []), cells('review or block', review)];
  });
  const neverBlocked = entries.filter(([, { block }]) => !block).map(([label]) => label);
  return sections([
    table(['label', 'action', 'threshold', 'of all rows', 'precision', 'at least (95%)', 'recall'], rows),
    neverBlocked.length > 0 &&
      `No threshold reaches the precision, so these never block: ${oneLine(neverBlocked.join(', '))}.`,
    skipped.length > 0 &&
      `Under ${MIN_ROWS} positive or negative rows, so these keep their defaults: ${oneLine(skipped.join(', '))}.`,
  ]);
}

export function explanationsText(results: Record<string, Record<string, number>>): string {
  const figures = [...new Set(Object.values(results).flatMap((values) => Object.keys(values)))];
  const rows = Object.entries(results).map(([method, values]) => [
    method,
    ...figures.map((name) => (name === 'rows' ? values[name] : fixed(values[name]))),
  ]);
  return `Explanations\n${table(['method', ...figures], rows)}`;
}
