import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Reader } from '../../core/cnn/reader.js';
import { PACKAGE_ROOT } from '../../core/shipped.js';

export const PYTHON = process.env.PYTHON ?? 'python3';
export const PEERS = join(PACKAGE_ROOT, 'bench/peers');

export function runPeer<T = number>(kind: string, threads: number, job: object): T {
  const input = JSON.stringify({ kind, threads, ...job });
  return JSON.parse(execFileSync(PYTHON, [join(PEERS, 'run.py')], { input, maxBuffer: 1 << 28 }).toString());
}

/** Texts as numbered words, and each word's rows of the table. The peers are spared all tokenising. */
export function numbered(reader: Reader, texts: string[]): { texts: number[][]; rows: number[][] } {
  const numbers = new Map<string, number>();
  const rows: number[][] = [];
  const numberedTexts = texts.map((text) =>
    reader.read(text).tokens.map((token) => {
      if (!numbers.has(token.word)) numbers.set(token.word, rows.push(reader.rowsOf(token)));
      return numbers.get(token.word)!;
    }),
  );
  return { texts: numberedTexts, rows };
}
