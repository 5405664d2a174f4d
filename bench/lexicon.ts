import { join } from 'node:path';
import { Command } from 'commander';
import { loadModel } from '../core/index.js';
import { confusion, mean, POSITIVE } from '../trainer/evaluation/metrics.js';
import { train } from '../trainer/index.js';
import { dataDirOption, markdownTable, publish } from './docs.js';
import { Measuring } from './quality/measure.js';

const TRAIN = ['sst', 'imdb', 'mixed', 'goemotions'];
const DEV = ['sst', 'products-restaurants', 'imdb'];
const LEXICON_WEIGHT = 10;
const RUNS = [
  { fraction: 0.01, seeds: [1, 2, 3], epochs: 6 },
  { fraction: 0.05, seeds: [1, 2], epochs: 3 },
  { fraction: 1, seeds: [1], epochs: 2 },
];

const { dataDir, write } = new Command('lexicon')
  .description("measure SentiWordNet's polar words as signed priors")
  .addOption(dataDirOption())
  .option('--write', "put the figures in the sentiment model's card")
  .parse()
  .opts();
const file = (name: string): string => join(dataDir, `sentiment/${name}.csv.gz`);

async function accuracies(
  fraction: number,
  seed: number,
  epochs: number,
  lexiconWeight: number,
): Promise<number[]> {
  const { bytes } = await train({
    data: TRAIN.map((name) => ({ file: file(`${name}-train`), fraction })),
    dev: DEV.map((name) => file(`${name}-dev`)),
    lexicon: join(dataDir, 'terms/SentiWordNet_3.0.0.txt.gz'),
    settings: { epochs, lexiconWeight, maxTokens: 300 },
    seed,
  });
  const measuring = new Measuring(await loadModel(bytes), dataDir);
  const columns = await Promise.all(DEV.map((name) => measuring.column(`sentiment/${name}-dev`, 'positive')));
  await measuring.model.release();
  return columns.map(({ scores, targets }) => confusion(scores, targets, POSITIVE).accuracy);
}

const rows = [];
for (const { fraction, seeds, epochs } of RUNS) {
  for (const weight of [0, LEXICON_WEIGHT]) {
    const bySeed: number[][] = [];
    for (const seed of seeds) bySeed.push(await accuracies(fraction, seed, epochs, weight));
    const means = DEV.map((_, set) => mean(bySeed.map((figures) => figures[set])).toFixed(3));
    rows.push([`${fraction * 100}%`, seeds.length, weight, ...means]);
  }
}
const header = ['Share of the data', 'Seeds', '`lexiconWeight`', ...DEV.map((name) => `\`${name}-dev\``)];
await publish('models/sentiment.md', 'lexicon', markdownTable(header, rows), write);
