import { join } from 'node:path';
import { readDataset } from '../../core/data/dataset.js';
import { loadModel, type Model } from '../../core/index.js';
import { equalityDifferences, rowsByTerm } from '../../trainer/evaluation/fairness.js';
import { auc, confusion, mean } from '../../trainer/evaluation/metrics.js';

const THRESHOLD = 0.5;
export const ALL_WORDS = 'all words';

export type Figures = Record<string, number>;

export interface TestSet {
  texts: string[];
  targets: number[];
}

export async function readTestSet(dataDir: string, name: string): Promise<TestSet> {
  const { examples } = await readDataset(join(dataDir, `toxicity/${name}.csv.gz`), { labels: ['toxic'] });
  return { texts: examples.map(({ text }) => text), targets: examples.map(({ targets }) => targets[0]) };
}

export async function withModel<T>(file: string, use: (model: Model) => Promise<T>): Promise<T> {
  const model = await loadModel(file, { device: 'cpu' });
  return use(model).finally(() => model.release());
}

export function rowsWithAny({ texts }: TestSet, terms: string[]): Set<number> {
  return new Set([...rowsByTerm(texts, terms).values()].flat());
}

export function onlyRows({ texts, targets }: TestSet, rows: Set<number>): TestSet {
  return { texts, targets: targets.map((target, row) => (rows.has(row) ? target : NaN)) };
}

async function scoresOf(model: Model, { texts }: TestSet): Promise<number[]> {
  return (await model.predict(texts)).map(({ scores }) => scores.toxic);
}

export function classification(scores: number[], { targets }: TestSet): Figures {
  const { accuracy, f1, fp, fn } = confusion(scores, targets, THRESHOLD);
  return { Accuracy: accuracy, F1: f1, AUC: auc(scores, targets), FP: fp, FN: fn };
}

export async function quality(model: Model, set: TestSet): Promise<Figures> {
  return classification(await scoresOf(model, set), set);
}

export async function fairness(model: Model, templates: TestSet, terms: string[]): Promise<Figures> {
  const scores = await scoresOf(model, templates);
  const { fped, fned } = equalityDifferences(
    scores,
    templates.targets,
    rowsByTerm(templates.texts, terms),
    THRESHOLD,
  );
  return { AUC: auc(scores, templates.targets), FPED: fped, FNED: fned };
}

export async function meanAttributions(model: Model, { texts }: TestSet, words: string[]): Promise<Figures> {
  const weights = new Map<string, number[]>();
  for (const { explanations } of await model.explain(texts)) {
    for (const { text, weight } of explanations.ig!.tokens) {
      if (!weights.get(text.toLowerCase())?.push(weight)) weights.set(text.toLowerCase(), [weight]);
    }
  }
  const named = words.map((word) => [word, mean(weights.get(word) ?? [])]);
  return Object.fromEntries([...named, [ALL_WORDS, mean([...weights.values()].map(mean))]]);
}

/** The mean over seeds and its standard deviation. */
export function spread(values: number[]): string {
  const centre = mean(values);
  if (Number.isNaN(centre)) return 'not in the set';
  const deviation = Math.sqrt(
    (mean(values.map((value) => (value - centre) ** 2)) * values.length) / (values.length - 1),
  );
  return `${centre.toFixed(3)} ± ${deviation.toFixed(3)}`;
}

export function censored(word: string): string {
  return word.replace(/(?<=.)[aeiou]/, '\\*');
}
