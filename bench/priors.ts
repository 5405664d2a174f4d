import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { readTerms } from '../core/data/terms.js';
import { loadModel } from '../core/index.js';
import { auc, mean } from '../trainer/evaluation/metrics.js';
import { train, type TrainOptions } from '../trainer/index.js';
import { dataDirOption, markdownTable, publish } from './docs.js';
import { fairness, readTestSet } from './paper/figures.js';
import { Measuring } from './quality/measure.js';

/** A gaming forum's jargon, and a word that no data holds. */
const NAMED = ['noob', 'trash', 'nuke', 'zorbian'];
const CONTEXTS = [
  '{}',
  'you are a {}',
  'what a {} day',
  'this is {} and you know it',
  'shut up you stupid {}',
];
const OWNERS = { 'tweets-train': 24_783, 'wikipedia-context-train': 19_626 };
const WIKIPEDIA_ROWS = 87_184;

const program = new Command('priors')
  .description('measure the default prior weights, and the correction of the shipped model')
  .addArgument(new Argument('[parts...]', 'by default, both').choices(['correction', 'weights']))
  .addOption(dataDirOption())
  .option('--write', 'put the figures in docs/training.md')
  .parse();
const { dataDir, write } = program.opts();
const file = (name: string): string => join(dataDir, `toxicity/${name}.csv.gz`);
const [identity, toxic] = ['identity', 'toxic'].map((name) => join(dataDir, `terms/${name}.txt`));
const templates = await readTestSet(dataDir, 'identity-templates-test');

/** AUC of `toxic`, the mean AUC of the other labels, FPED, and the largest blame on a named word. */
async function measure(source: string | Uint8Array): Promise<string[]> {
  const model = await loadModel(source);
  const measuring = new Measuring(model, dataDir);
  const aucs = [];
  for (const label of model.manifest.labels) {
    const { scores, targets } = await measuring.column('toxicity/wikipedia-test', label);
    aucs.push(auc(scores, targets));
  }
  const { FPED } = await fairness(model, templates, await readTerms(identity));
  const explained = await model.explain(
    NAMED.flatMap((word) => CONTEXTS.map((context) => context.replace('{}', word))),
  );
  const named = explained.flatMap(({ explanations }) =>
    explanations.ig!.tokens.filter(({ text }) => NAMED.includes(text)),
  );
  await model.release();
  const blame = Math.max(...named.map(({ weight }) => Math.abs(weight)));
  return [aucs[0].toFixed(4), mean(aucs.slice(1)).toFixed(4), FPED.toFixed(2), blame.toFixed(3)];
}

async function correction(): Promise<string> {
  const rows = [['not corrected', '', ...(await measure('toxicity'))]];
  const samples = Object.entries(OWNERS).map(
    ([name, size]) => [`2,000 rows of \`${name}\``, [{ file: file(name), fraction: 2000 / size }]] as const,
  );
  for (const [name, data] of [['no data', []] as const, ...samples]) {
    const started = performance.now();
    const { bytes } = await train({ from: 'toxicity', data: [...data], priors: [{ terms: NAMED }] });
    rows.push([name, `${((performance.now() - started) / 1000).toFixed(0)} s`, ...(await measure(bytes))]);
  }
  return markdownTable(
    [
      'Corrected with',
      'Time',
      '`toxic` AUC',
      'Mean AUC of the other five',
      'FPED',
      'Largest blame on a named word',
    ],
    rows,
  );
}

async function weights(): Promise<string> {
  const small = { data: [{ file: file('wikipedia-train'), fraction: 500 / WIKIPEDIA_ROWS }] };
  const large = { data: ['wikipedia-train', 'wikipedia-context-train'].map(file), settings: { epochs: 1 } };
  const priors: Record<string, TrainOptions['priors']> = {
    none: [],
    '`--neutral` identity terms': [{ terms: identity }],
    '`--emphasize` toxic terms': [{ terms: toxic, target: 1 }],
  };
  const rows = [];
  for (const [size, options] of Object.entries({ '500': small, '106,810, one epoch': large })) {
    for (const [name, prior] of Object.entries(priors)) {
      const { bytes } = await train({
        ...options,
        labels: ['toxic'],
        dev: [file('wikipedia-dev')],
        priors: prior,
      });
      const [area, , fped] = await measure(bytes);
      rows.push([size, name, area, fped]);
    }
  }
  return markdownTable(['Rows', 'Prior', '`toxic` AUC', 'FPED'], rows);
}

for (const [name, part] of Object.entries({ correction, weights })) {
  if (program.args.length === 0 || program.args.includes(name))
    await publish('docs/training.md', name, await part(), write);
}
