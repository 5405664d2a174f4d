import { chunks, sum } from '../collections.js';
import type { Runtime } from '../contracts.js';
import type { Manifest } from '../manifest.js';
import { Tensor } from '../onnx/session.js';
import { batchSize } from './encoder.js';
import { differentiate, pathOf } from './gradient/differentiate.js';
import { NoGradient } from './gradient/tape.js';
import type { Embeddings } from './graph/embeddings.js';
import { DataType, type Graph } from './graph/graph.js';
import type { Probe } from './graph/probe.js';
import { StagedGraph } from './graph/stages.js';
import type { PathPoint } from './quadrature.js';
import { LOGITS } from './settings.js';
import { dot, rowsOf } from './vectors.js';

/** One-hot: the label to explain. */
const TARGET = 'gradient/target';

/** The straight line from a baseline's embeddings, at 0, to a sequence's, at 1. */
export interface Path {
  ids: number[];
  baseline: number[];
  label: number;
}

/** The graph that gives the logits, and the gradient of one label's log-odds by the word embeddings. */
export function gradientGraph(
  embeddings: Embeddings,
  probe: Probe,
  head: Manifest['head'],
): { graph: Graph; gradient: string } {
  if (!embeddings.value) {
    // An operator with no gradient is the likelier cause, and the more useful one to name.
    pathOf(embeddings.graph, LOGITS, embeddings.lookup.output[0]);
    const type = DataType[embeddings.table.dataType!].toLowerCase();
    throw new NoGradient(
      `its ${embeddings.lookup.opType} operator gives ${type} embeddings, and gradients need float32.`,
    );
  }
  return differentiate(embeddings.detached(), probe, {
    of: LOGITS,
    by: embeddings.value,
    seed(tape) {
      const target = tape.input(TARGET, 'float32', [1, probe.shapes[LOGITS][1]]);
      if (head === 'sigmoid') return tape.op('Expand', [target, tape.shapeValue(LOGITS)]);
      // The log-odds are the label's logit less the log-sum-exp of the others.
      return tape.subtract(target, tape.op('Softmax', [tape.add(LOGITS, tape.multiply(target, -1e30))]));
    },
  });
}

function logOddsOf(logits: Float32Array, label: number, head: Manifest['head']): number {
  if (head === 'sigmoid') return logits[label];
  const others = [...logits].toSpliced(label, 1);
  const highest = Math.max(...others);
  return logits[label] - highest - Math.log(sum(others.map((logit) => Math.exp(logit - highest))));
}

/** Takes gradients at points of paths. */
export class PathSampler {
  private constructor(
    private readonly stages: StagedGraph,
    private readonly gradient: string,
    private readonly embeddings: Embeddings,
    private readonly manifest: Manifest,
    private readonly runtime: Runtime,
  ) {}

  static async open(
    embeddings: Embeddings,
    probe: Probe,
    manifest: Manifest,
    runtime: Runtime,
  ): Promise<PathSampler> {
    const { graph, gradient } = gradientGraph(embeddings, probe, manifest.head);
    const stages = await StagedGraph.open(graph, [LOGITS, gradient], runtime);
    return new PathSampler(stages, gradient, embeddings, manifest, runtime);
  }

  async sample(
    { ids, baseline, label }: Path,
    positions: number[],
    signal?: AbortSignal,
  ): Promise<PathPoint[]> {
    const { embeddings, manifest } = this;
    const start = embeddings.vectors(baseline);
    const direction = embeddings.vectors(ids).map((value, index) => value - start[index]);
    const directions = rowsOf(direction, ids.length);
    const oneHot = Float32Array.from(manifest.labels, (_, index) => Number(index === label));
    const target = new Tensor(oneHot, [1, oneHot.length]);

    const points: PathPoint[] = [];
    for (const batch of chunks(positions, batchSize(embeddings.graph, this.runtime, ids.length))) {
      const vectors = new Float32Array(batch.length * start.length);
      for (const [row, vector] of rowsOf(vectors, batch.length).entries()) {
        for (let index = 0; index < vector.length; index++)
          vector[index] = start[index] + batch[row] * direction[index];
      }
      // The real ids all along the path: RoBERTa counts positions from them, and skips padding.
      const feeds = embeddings.feeds(Array(batch.length).fill(ids), vectors);
      const outputs = await this.stages.run({ ...feeds, [TARGET]: target }, signal);
      const [logits, gradients] = [LOGITS, this.gradient].map((name) =>
        rowsOf(outputs[name].data as Float32Array, batch.length),
      );
      for (const [row, at] of batch.entries()) {
        const slopes = Float64Array.from(rowsOf(gradients[row], ids.length), (gradient, token) =>
          dot(gradient, directions[token]),
        );
        points.push({ at, logOdds: logOddsOf(logits[row], label, manifest.head), slopes });
      }
    }
    return points;
  }

  release(): Promise<void> {
    return this.stages.release();
  }
}
