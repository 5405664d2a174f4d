import type { Manifest } from '../manifest.js';
import { toProbabilities } from '../probability.js';
import type { Encoder } from './encoder.js';
import { LOGITS, POOLED, type Settings } from './settings.js';
import type { PieceTokenizer } from './tokenizer.js';
import { meanOf, weightedSum } from './vectors.js';
import { windowShares, windowStarts } from './windows.js';

export interface Window {
  /** The index of its first piece in the text. */
  start: number;
  /** Without special tokens. */
  ids: number[];
  scores: Float64Array;
}

/** Scores texts of any length, in windows. */
export class Reader {
  constructor(
    readonly tokenizer: PieceTokenizer,
    readonly encoder: Encoder,
    readonly manifest: Manifest,
    readonly settings: Settings,
  ) {}

  /** @param texts the pieces of each text */
  async windows(texts: number[][], signal?: AbortSignal): Promise<Window[][]> {
    return (await this.run(texts, LOGITS, signal)).map((windows) =>
      windows.map(({ start, ids, output }) => ({
        start,
        ids,
        scores: toProbabilities(output, this.manifest.head),
      })),
    );
  }

  /** How much each window counts towards the text's score for a label. */
  shares(windows: Window[], label: number): number[] {
    return windowShares(
      windows.map(({ scores }) => scores),
      label,
      this.manifest.head,
      this.settings.flags,
    );
  }

  scoresOf(windows: Window[]): Float64Array {
    const scores = windows.map((window) => window.scores);
    return scores[0].map((_, label) => weightedSum(scores, this.shares(windows, label))[label]);
  }

  async represent(texts: number[][], signal?: AbortSignal): Promise<Float32Array[]> {
    return (await this.run(texts, POOLED, signal)).map((windows) =>
      meanOf(windows.map(({ output }) => output)),
    );
  }

  private async run(
    texts: number[][],
    name: string,
    signal?: AbortSignal,
  ): Promise<{ start: number; ids: number[]; output: Float32Array }[][]> {
    const size = this.settings.window - this.tokenizer.framed([]).length;
    const cut = texts.map((ids) =>
      windowStarts(ids.length, size).map((start) => ({ start, ids: ids.slice(start, start + size) })),
    );
    const outputs = await this.encoder.run(
      cut.flat().map(({ ids }) => this.tokenizer.framed(ids)),
      name,
      signal,
    );
    let next = 0;
    return cut.map((windows) => windows.map((window) => ({ ...window, output: outputs[next++] })));
  }
}
