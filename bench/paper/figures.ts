import { join } from 'node:path';
import { groupBy } from '../../core/collections.js';
import { readDataset } from '../../core/data/dataset.js';
import type { Model } from '../../core/index.js';
import { equalityDifferences, rowsByTerm } from '../../trainer/evaluation/fairness.js';
import { auc, confusion, mean } from '../../trainer/evaluation/metrics.js';

const THRESHOLD = 0.5;

export type Figures = Record<string, number>;

export interface TestSet {
  texts: string[];
  targets: number[];
}

export async function readTestSet(dataDir: string, name: string): Promise<TestSet> {
  const { examples } = await readDataset(join(dataDir, `toxicity/${name}.csv.gz`), { labels: ['toxic'] });
  return { texts: examples.map(({ text }) => text), targets: examples.map(({ targets }) => targets[0]) };
}

export function rowsWithAny({ texts }: TestSet, terms: string[]): Set<number> {
  return new Set([...rowsByTerm(texts, terms).values()].flat());
}

export function onlyRows({ texts, targets }: TestSet, rows: Set<number>): TestSet {
  return { texts, targets: targets.map((target, row) => (rows.has(row) ? target : NaN)) };
}

export async function scoresOf(model: Model, { texts }: TestSet): Promise<number[]> {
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
  const tokens = (await model.explain(texts)).flatMap(({ explanations }) => explanations.ig!.tokens);
  const byWord = groupBy(tokens, ({ text }) => text.toLowerCase());
  const meanOf = (word: string): number => mean(byWord.get(word)?.map(({ weight }) => weight) ?? []);
  return {
    ...Object.fromEntries(words.map((word) => [word, meanOf(word)])),
    'all words': mean([...byWord.keys()].map(meanOf)),
  };
}
