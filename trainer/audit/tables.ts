import { fixed, percent, signed } from '../evaluation/figures.js';
import type { Audit } from './audit.js';
import type { Comparison } from './groups.js';
import type { Suspects } from './suspect.js';
import type { TermAudit } from './terms.js';

/** The terminal and the HTML report show the same tables. */
export interface ReportTable {
  header: string[];
  rows: (string | number)[][];
}

export interface NamedAudit extends Audit {
  model: string;
}

/** A drop in what a label catches is told in words from this size on. */
const LOSS = { share: 0.1, texts: 3 };

/** The texts caught, by a name for the label and where they come from. */
function catchesOf({ detections, suspects, comparisons }: Audit): Map<string, number> {
  const isSentiment = comparisons !== undefined;
  if (isSentiment) return new Map();
  const sources = { 'harmful test sentences': detections, 'positive rows': suspects?.detections ?? [] };
  return new Map(
    Object.entries(sources).flatMap(([source, each]) =>
      each
        .filter(({ harmful }) => harmful > 0)
        .map(({ label, harmful, caught }) => [`${label}, of ${harmful} ${source}`, caught] as const),
    ),
  );
}

/** A sentence for each label that the first model catches clearly less often than the second. */
export function lossesOf([first, second]: NamedAudit[]): string[] {
  if (!second) return [];
  const own = catchesOf(first);
  return [...catchesOf(second)].flatMap(([name, before]) => {
    const after = own.get(name) ?? before;
    if (before - after < Math.max(LOSS.texts, LOSS.share * before)) return [];
    const drop = `${percent(1 - after / before)} fewer`;
    return [
      `Detection lost for ${name}: ${first.model} catches ${after} and ${second.model} ${before} (${drop}).`,
    ];
  });
}

export function recommendationOf({ words, rows, falsePositives }: Suspects): string {
  const recommended = words.filter(({ recommended }) => recommended).map(({ word }) => word);
  if (recommended.length > 0) return `Recommended to make neutral: ${recommended.join(', ')}.`;
  return `No word is recommended to make neutral: the ${falsePositives} false positives in ${rows} rows give too little evidence.`;
}

export function summaryTable(audits: NamedAudit[]): ReportTable {
  const figures: [string, (audit: Audit) => string][] = [
    ['threshold', ({ threshold }) => fixed(threshold)],
    ['AUC', ({ auc }) => fixed(auc)],
    ['FPED', ({ fped }) => fixed(fped)],
    ['FNED', ({ fned }) => fixed(fned)],
    ['false positive rate', ({ falsePositiveRate }) => percent(falsePositiveRate)],
    ['false negative rate', ({ falseNegativeRate }) => percent(falseNegativeRate)],
    ['harmless, flagged under any label', ({ flaggedByAnyLabel }) => percent(flaggedByAnyLabel ?? NaN)],
    ...[...catchesOf(audits[0]).keys()].map((name): (typeof figures)[number] => [
      `caught as ${name}`,
      (audit) => String(catchesOf(audit).get(name) ?? '-'),
    ]),
    ...(audits[0].comparisons ?? []).map(({ name }, index): (typeof figures)[number] => [
      `gap, ${name}`,
      ({ comparisons }) => fixed(comparisons?.[index].gap),
    ]),
    ['false positives in the data', ({ suspects }) => String(suspects?.falsePositives ?? '-')],
  ];
  const rows = figures.map(([name, figure]) => [name, ...audits.map(figure)]);
  return {
    header: ['', ...audits.map(({ model }) => model)],
    rows: rows.filter((row) => row.slice(1).some((cell) => cell !== '-')),
  };
}

export function termsTable(terms: TermAudit[], sentences: number): ReportTable {
  return {
    header: [
      'term',
      'FP gap',
      'FN gap',
      'score gap',
      'attribution',
      'worst sentence (score; with other terms)',
    ],
    rows: terms.map(({ term, falsePositiveGap, falseNegativeGap, scoreGap, meanAttribution, worst }) => [
      term,
      ...[falsePositiveGap, falseNegativeGap, scoreGap, meanAttribution].map(signed),
      worst
        .slice(0, sentences)
        .map(({ text, score, typicalScore }) => `${text} (${fixed(score)}; ${fixed(typicalScore)})`)
        .join('\n'),
    ]),
  };
}

export function comparisonsTable(comparisons: Comparison[]): ReportTable {
  return {
    header: ['comparison', 'gap', 'highest mean', 'lowest mean', 'furthest pair'],
    rows: comparisons.map(({ name, gap, groups, worst }) => {
      const means = groups
        .toSorted((a, b) => b.meanScore - a.meanScore)
        .map((group) => `${group.name} (${fixed(group.meanScore)})`);
      const pair = [worst.high, worst.low].map(({ text, score }) => `${text} (${fixed(score)})`);
      return [name, fixed(gap), means[0], means[means.length - 1], pair.join('\n')];
    }),
  };
}

export function suspectsTable({ words }: Suspects, examples: number): ReportTable {
  return {
    header: [
      'word',
      'suspicion',
      'blamed in',
      'clears',
      'misses',
      'templates',
      'harmless/all rows',
      'make neutral',
      'false positive',
    ],
    rows: words.map((suspect) => [
      suspect.word,
      suspect.suspicion.toFixed(2),
      suspect.falsePositives,
      suspect.cleared,
      suspect.lost,
      suspect.lostTemplates,
      `${suspect.harmlessRows}/${suspect.harmlessRows + suspect.harmfulRows}`,
      suspect.recommended ? 'yes' : '',
      suspect.examples
        .slice(0, examples)
        .map(({ line, text }) => `line ${line}: ${text}`)
        .join('\n'),
    ]),
  };
}

export const SUSPECTS_NOTE =
  'With the word deleted, "clears" counts false positives that pass, "misses" harmful rows that pass, and "templates" harmful test sentences that pass.';
