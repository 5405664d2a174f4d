import { join } from 'node:path';
import { decodeCnn } from '../../core/cnn/file.js';
import type { Reader } from '../../core/cnn/reader.js';
import { readDataset } from '../../core/data/dataset.js';
import { readModelFile } from '../../core/load.js';
import { modelPath } from '../../core/shipped.js';
import { startServer, type TestServer } from '../../test/support/server.js';

export const MODEL = 'toxicity';
export const ROUTE = `/v1/models/${MODEL}`;

/** What every benchmark shares. */
export interface Setting {
  dataDir: string;
  /** Real comments of every length, in the file's order. */
  comments: string[];
  reader: Reader;
  model: string;
}

/** One row of the table against peers. */
export interface Comparison {
  work: string;
  ours: string;
  peer: string;
  /** How many times as fast we are. */
  ratio: number;
}

export async function openSetting(dataDir: string): Promise<Setting> {
  const { examples } = await readDataset(join(dataDir, 'toxicity/wikipedia-test.csv.gz'));
  const { reader } = decodeCnn(await readModelFile(MODEL));
  const comments = examples.map(({ text }) => text).filter((text) => reader.read(text).tokens.length > 0);
  return { dataDir, comments, reader, model: modelPath(MODEL) };
}

/** The comments that are long enough, each cut after this many words. */
export function cutTo({ comments, reader }: Setting, words: number): string[] {
  return comments.flatMap((text) => {
    const last = reader.read(text).tokens[words - 1];
    return last ? [text.slice(0, last.end)] : [];
  });
}

/** Seconds for each item, going round them for about `seconds` after as long again of warming up. */
export async function secondsEach<T>(
  items: T[],
  seconds: number,
  work: (item: T) => Promise<unknown>,
): Promise<number> {
  let next = 0;
  const spend = async (): Promise<number> => {
    const [started, first] = [performance.now(), next];
    do await work(items[next++ % items.length]);
    while (performance.now() - started < seconds * 1000);
    return (performance.now() - started) / 1000 / (next - first);
  };
  await spend();
  return spend();
}

export async function withServer<T>(workers: number, use: (server: TestServer) => Promise<T>): Promise<T> {
  const server = await startServer({ models: 'shipped', args: ['--workers', String(workers)], quiet: true });
  return use(server).finally(() => server.stop());
}

export function figure(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString('en', { maximumSignificantDigits: 3 });
}

export const milliseconds = (seconds: number): string => `${figure(seconds * 1000)} ms`;
export const perSecond = (rate: number, what: string): string => `${figure(rate)} ${what}/s`;
