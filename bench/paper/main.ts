import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { integer } from '../../cli/options.js';
import { readTerms } from '../../core/data/terms.js';
import type { Model } from '../../core/index.js';
import { PACKAGE_ROOT } from '../../core/shipped.js';
import { Plot, toSvg } from '../../trainer/audit/svg.js';
import { mean } from '../../trainer/evaluation/metrics.js';
import { dataDirOption, markdownTable, publish } from '../docs.js';
import { censored, classification, fairness, meanAttributions, onlyRows, quality } from './figures.js';
import { readTestSet, rowsWithAny, spread, withModel, type Figures } from './figures.js';
import {
  IDENTITY_ATTRIBUTIONS,
  IDENTITY_WORDS,
  PUBLISHED,
  TOXIC_ATTRIBUTIONS,
  TOXIC_WORDS,
} from './published.js';
import { METHODS, Runs } from './runs.js';

const DOC = 'docs/paper.md';
const FRACTIONS = [0.01, 0.05, 0.1, 0.2];
const LAMBDAS = { identity: [1, 1e2, 1e4, 1e6], toxic: [0.3, 3, 30, 1e3] };

const {
  dataDir,
  models,
  seeds: seedCount,
  threads,
  write,
} = new Command('paper')
  .description("rebuild the paper's tables")
  .addOption(dataDirOption())
  .option('--models <folder>', 'keeps the trained models, so that a run can go on later', '.cache/paper')
  .option('--seeds <count>', 'runs of each method', integer(2), 3)
  .option('--threads <count>', 'threads for training', integer(1))
  .option('--write', `put the figures in ${DOC}`)
  .parse()
  .opts();

const runs = new Runs(dataDir, models, threads);
const seeds = Array.from({ length: seedCount }, (_, index) => index + 1);
const [identityTerms, toxicTerms] = await Promise.all([runs.identityTerms, runs.toxicTerms].map(readTerms));
const [test, dev, templates] = await Promise.all(
  ['wikipedia-test', 'wikipedia-dev', 'identity-templates-test'].map((name) => readTestSet(dataDir, name)),
);

/** Each row's model file for a seed. */
type Rows = Record<string, (seed: number) => Promise<string>>;

async function overSeeds(
  rows: Rows,
  measure: (model: Model) => Promise<Figures>,
): Promise<Record<string, Figures[]>> {
  const measured: Record<string, Figures[]> = {};
  for (const seed of seeds) {
    for (const [name, fileFor] of Object.entries(rows))
      (measured[name] ??= []).push(await withModel(await fileFor(seed), measure));
  }
  return measured;
}

function table(
  measured: Record<string, Figures[]>,
  published: Record<string, number[] | undefined> = {},
): string {
  const columns = Object.keys(Object.values(measured)[0][0]);
  const rows = Object.entries(measured).map(([name, bySeed]) => [
    name,
    ...columns.map((column, index) => {
      const theirs = published[name]?.[index];
      return spread(bySeed.map((figures) => figures[column])) + (theirs === undefined ? '' : ` (${theirs})`);
    }),
  ]);
  return markdownTable(
    ['', ...columns.map((column) => (TOXIC_WORDS.includes(column) ? censored(column) : column))],
    rows,
  );
}

async function fairnessTables(): Promise<void> {
  const methods: Rows = Object.fromEntries(
    METHODS.map((method) => [method, (seed: number) => runs.method(method, seed)]),
  );
  const withIdentity = onlyRows(test, rowsWithAny(test, identityTerms));
  const sections = {
    whole: table(await overSeeds(methods, (model) => quality(model, test)), PUBLISHED.whole),
    identity: table(await overSeeds(methods, (model) => quality(model, withIdentity)), PUBLISHED.identity),
    templates: table(
      await overSeeds(methods, (model) => fairness(model, templates, identityTerms)),
      PUBLISHED.templates,
    ),
    attributions: table(
      await overSeeds(methods, (model) => meanAttributions(model, test, IDENTITY_WORDS)),
      IDENTITY_ATTRIBUTIONS,
    ),
  };
  for (const [name, markdown] of Object.entries(sections)) await publish(DOC, name, markdown, write);

  const rows = [];
  for (const method of METHODS) {
    const near = (model: Model) => async (word: string) => {
      const words = (await model.neighbors(word, 10)).map(({ word }) => word);
      const results = await model.predict(words);
      return words
        .map((word, index) => (results[index].labels.length > 0 ? censored(word) : word))
        .join(', ');
    };
    rows.push([
      method,
      ...(await withModel(await runs.method(method, 1), (model) =>
        Promise.all(IDENTITY_WORDS.slice(0, 2).map(near(model))),
      )),
    ]);
  }
  await publish(DOC, 'neighbors', markdownTable(['', ...IDENTITY_WORDS.slice(0, 2)], rows), write);
}

async function scarceDataTables(): Promise<void> {
  const cases = FRACTIONS.flatMap((fraction) =>
    ['no prior', 'prior'].map((kind) => ({ fraction, kind, name: `${fraction * 100}%, ${kind}` })),
  );
  const rows: Rows = Object.fromEntries(
    cases.map(({ fraction, kind, name }) => [
      name,
      (seed: number) => runs.scarce(fraction, seed, kind === 'prior'),
    ]),
  );
  const measured = await overSeeds(rows, (model) => quality(model, test));
  const flagged = rowsWithAny(test, toxicTerms);
  const rule = classification(
    test.texts.map((_, row) => Number(flagged.has(row))),
    test,
  );
  const ruleRow = `| Rule: any toxic term | ${Object.values(rule)
    .map((value) => value.toFixed(3))
    .join(' | ')} |`;
  await publish(DOC, 'scarce', `${table(measured)}\n${ruleRow}`, write);
  await publish(
    DOC,
    'toxic',
    table(await overSeeds(rows, (model) => meanAttributions(model, test, TOXIC_WORDS)), TOXIC_ATTRIBUTIONS),
    write,
  );

  const points = cases.map(({ name, ...rest }) => {
    const accuracies = measured[name].map(({ Accuracy }) => Accuracy);
    return { ...rest, mean: mean(accuracies), low: Math.min(...accuracies), high: Math.max(...accuracies) };
  });
  const at = { x: 'fraction', y: 'mean' };
  const svg = toSvg({
    marginLeft: 55,
    marginRight: 70,
    style: { background: 'white', color: 'black', fontSize: '12px' },
    x: { type: 'log', label: 'Share of the training data', ticks: FRACTIONS, tickFormat: '.0%' },
    y: { label: 'Test accuracy', grid: true },
    color: { range: ['#d55e00', '#0072b2'] },
    marks: [
      Plot.ruleY([rule.Accuracy], { strokeDasharray: '4' }),
      Plot.text(['rule'], { y: rule.Accuracy, frameAnchor: 'right', textAnchor: 'start', dx: 6 }),
      Plot.areaY(points, { x: 'fraction', y1: 'low', y2: 'high', fill: 'kind', fillOpacity: 0.15 }),
      Plot.line(points, { ...at, stroke: 'kind', marker: true }),
      Plot.text(points.slice(0, 2), {
        ...at,
        text: 'kind',
        fill: 'kind',
        textAnchor: 'start',
        dx: 8,
        dy: 10,
      }),
    ],
  });
  if (write) await writeFile(join(PACKAGE_ROOT, 'docs/scarce-data.svg'), svg);
}

async function lambdaTable(): Promise<void> {
  const rows = [];
  for (const [prior, weights] of Object.entries(LAMBDAS)) {
    for (const weight of weights) {
      const file = await (prior === 'identity'
        ? runs.withLambda(weight)
        : runs.scarce(FRACTIONS[0], 1, true, weight));
      const [{ F1, AUC }, { FPED }] = await withModel(file, async (model) => [
        await quality(model, dev),
        await fairness(model, templates, identityTerms),
      ]);
      rows.push([
        prior === 'identity' ? 'Identity terms, all data' : 'Toxic terms, 1%',
        weight,
        ...[F1, AUC, FPED].map((value) => value.toFixed(3)),
      ]);
    }
  }
  await publish(
    DOC,
    'lambda',
    markdownTable(['Prior', 'Lambda', 'Dev F1', 'Dev AUC', 'Templates FPED'], rows),
    write,
  );
}

await scarceDataTables();
await fairnessTables();
await lambdaTable();
