import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeCnn } from '../../core/cnn/file.js';
import { readDataset } from '../../core/data/dataset.js';
import { decodeModelFile } from '../../core/model-file.js';
import { train, type Trained, type TrainOptions } from '../../trainer/index.js';
import { markdownTable } from '../docs.js';
import { runPeer } from './peer.js';
import { figure, perSecond, type Comparison, type Setting } from './setting.js';

const PAPER = { batchSize: 128, maxTokens: 100 };
/** PyTorch's steps all cost the same, so a part of an epoch gives its rate. */
const PEER_STEPS = 100;
const TRAIN_FILE = 'toxicity/wikipedia-train.csv.gz';

function paperEpoch({ dataDir }: Setting, options: Partial<TrainOptions>): Promise<Trained> {
  const [data, dev] = [TRAIN_FILE, 'toxicity/wikipedia-dev.csv.gz'].map((file) => [join(dataDir, file)]);
  return train({
    data,
    dev,
    labels: ['toxic'],
    preset: 'paper',
    settings: { epochs: 1 },
    device: 'cpu',
    ...options,
  });
}

const identityPrior = ({ dataDir }: Setting): TrainOptions['priors'] => [
  { terms: join(dataDir, 'terms/identity.txt') },
];

export async function training(setting: Setting): Promise<Comparison[]> {
  const { examples } = await readDataset(join(setting.dataDir, TRAIN_FILE), { labels: ['toxic'] });
  const plain = await paperEpoch(setting, { threads: 1 });
  const { reader } = decodeCnn(decodeModelFile(plain.bytes));
  const sample = examples.slice(0, PEER_STEPS * PAPER.batchSize);
  const job = {
    words: reader.rows,
    batchSize: PAPER.batchSize,
    texts: sample.map(({ text }) =>
      reader
        .read(text)
        .tokens.slice(0, PAPER.maxTokens)
        .map((token) => reader.rowsOf(token)[0]),
    ),
    targets: sample.map(({ targets }) => targets[0]),
  };

  const rows: Comparison[] = [];
  for (const threads of [1, 2]) {
    const ours =
      examples.length / (await paperEpoch(setting, { threads, priors: identityPrior(setting) })).best.seconds;
    const against = (work: string, peer: string, rate: number): number =>
      rows.push({
        work,
        ours: perSecond(ours, 'rows'),
        peer: `${peer}, ${perSecond(rate, 'rows')}`,
        ratio: ours / rate,
      });
    if (threads === 1)
      against('The cost of the prior', 'our epoch with no prior', examples.length / plain.best.seconds);
    against(
      `Training with the prior, ${threads} thread${threads > 1 ? 's' : ''}`,
      'PyTorch with no prior',
      1 / runPeer('train', threads, job),
    );
  }
  return rows;
}

/** The whole of a one-epoch run, reading and export included, on the usual data and on ten times as much. */
export async function scale(setting: Setting): Promise<string> {
  const { examples } = await readDataset(join(setting.dataDir, TRAIN_FILE), { labels: ['toxic'] });
  const lines = examples
    .map(({ text, targets }) => `${JSON.stringify({ text, toxic: targets[0] })}\n`)
    .join('');
  const folder = await mkdtemp(join(tmpdir(), 'priorlens-bench-'));
  const rows = [];
  for (const copies of [1, 10]) {
    const file = join(folder, 'rows.jsonl');
    await writeFile(file, Array<string>(copies).fill(lines));
    const started = performance.now();
    const { best } = await paperEpoch(setting, { data: [file], priors: identityPrior(setting) });
    const seconds = [best.seconds, (performance.now() - started) / 1000].map((value) => `${figure(value)} s`);
    rows.push([
      (copies * examples.length).toLocaleString('en'),
      ...seconds,
      `${figure(process.resourceUsage().maxRSS / 1024)} MB`,
    ]);
  }
  await rm(folder, { recursive: true });
  return markdownTable(['Rows', 'Epoch', 'Whole run', 'Peak memory'], rows);
}
