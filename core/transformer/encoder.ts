import { chunks, groupBy } from '../collections.js';
import type { Runtime } from '../contracts.js';
import { Embeddings } from './graph/embeddings.js';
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
    readonly embeddings: Embeddings,
    private readonly stages: StagedGraph,
    private readonly runtime: Runtime,
  ) {}

  static async open(graph: Graph, outputs: string[], runtime: Runtime): Promise<Encoder> {
    const embeddings = new Embeddings(graph);
    return new Encoder(embeddings, await StagedGraph.open(embeddings.detached(), outputs, runtime), runtime);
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
    const keys = sequences.map((ids) => ids.join());
    const distinct = new Map(keys.map((key, index) => [key, sequences[index]]));
    const results = new Map<string, Float32Array>();
    for (const [length, group] of groupBy(distinct, ([, ids]) => ids.length)) {
      for (const batch of chunks(group, batchSize(this.embeddings.graph, this.runtime, length))) {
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

  /** One run, on sequences of one length. */
  async runBatch(batch: number[][], output: string, signal?: AbortSignal): Promise<Float32Array[]> {
    const outputs = await this.stages.run(this.embeddings.feeds(batch), signal);
    return rowsOf(outputs[output].data as Float32Array, batch.length);
  }

  release(): Promise<void> {
    return this.stages.release();
  }
}
