import { chunks } from '../collections.js';
import type { Runtime } from '../contracts.js';
import { Embeddings } from './graph/embeddings.js';
import { feedsFor } from './graph/feeds.js';
import type { Graph } from './graph/graph.js';
import { StagedGraph } from './graph/stages.js';
import { rowsOf } from './vectors.js';

/** Enough to keep the device's matrix products efficient, and on the CPU few enough for a short run. */
const TOKENS_PER_RUN = { cpu: 192, cuda: 8192 };

/** How many sequences of one length go into a run. */
export function batchSize(graph: Graph, { device }: Runtime, length: number): number {
  // Dynamic quantisation takes its scale from the whole batch, so one text would change another's score.
  if (graph.nodes.some(({ opType }) => opType.startsWith('DynamicQuantize') || opType === 'QAttention'))
    return 1;
  return Math.max(1, Math.floor(TOKENS_PER_RUN[device] / length));
}

/** Runs a graph forward on sequences of ids. */
export class Encoder {
  private constructor(
    private readonly graph: Graph,
    readonly embeddings: Embeddings,
    private readonly stages: StagedGraph,
    private readonly runtime: Runtime,
  ) {}

  static async open(graph: Graph, outputs: string[], runtime: Runtime): Promise<Encoder> {
    const embeddings = new Embeddings(graph);
    return new Encoder(
      graph,
      embeddings,
      await StagedGraph.open(embeddings.detached(), outputs, runtime),
      runtime,
    );
  }

  /**
   * One output for each sequence, passed through `reduce`. A batch holds sequences of one length, so no
   * work goes on padding, and none depends on its batch. Equal sequences run once.
   */
  async run(
    sequences: number[][],
    output: string,
    signal?: AbortSignal,
    reduce: (row: Float32Array, length: number) => Float32Array = (row) => row,
  ): Promise<Float32Array[]> {
    const byLength = new Map<number, Map<string, number[]>>();
    const keys = sequences.map((ids) => {
      const key = ids.join();
      byLength.set(ids.length, (byLength.get(ids.length) ?? new Map()).set(key, ids));
      return key;
    });

    const results = new Map<string, Float32Array>();
    for (const [length, group] of byLength) {
      for (const batch of chunks([...group], batchSize(this.graph, this.runtime, length))) {
        const rows = await this.runBatch(
          batch.map(([, ids]) => ids),
          output,
          signal,
        );
        for (const [index, [key]] of batch.entries()) results.set(key, reduce(rows[index], length));
      }
    }
    return keys.map((key) => results.get(key)!);
  }

  /** @param vectors embeddings to use in place of the ids' own */
  async runBatch(
    batch: number[][],
    output: string,
    signal?: AbortSignal,
    vectors = this.embeddings.vectors(batch.flat()),
  ): Promise<Float32Array[]> {
    const feeds = { ...feedsFor(this.graph.inputs, batch), ...this.embeddings.feed(vectors, batch.length) };
    return rowsOf((await this.stages.run(feeds, signal))[output].data as Float32Array, batch.length);
  }

  release(): Promise<void> {
    return this.stages.release();
  }
}
