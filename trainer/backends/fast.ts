import * as tf from '@tensorflow/tfjs';
import { Projector } from '../../core/cnn/projector.js';
import type { Layout } from '../../core/cnn/weights.js';
import { WindowSearch } from '../../core/cnn/windows.js';
import type { Runtime } from '../../core/contracts.js';
import { free } from '../../core/memory.js';
import { GraphBuilder } from '../../core/onnx/graph.js';
import { createSession, Tensor, type Session } from '../../core/onnx/session.js';
import type { Batch } from '../batch.js';
import {
  differentiate,
  topTensors,
  type Backend,
  type BackendContext,
  type Computation,
  type Gradients,
} from './backend.js';
import { runningSumActive } from './sum-active.js';
import { Winners } from './winners.js';

/** The two products that carry a gradient from the projections to their factors. */
function backwardGraph({ columns, dimensions }: Layout): GraphBuilder {
  const graph = new GraphBuilder('backward');
  const upstream = graph.input('upstream', 'float32', ['words', columns]);
  const vectors = graph.input('vectors', 'float32', ['words', dimensions]);
  const kernels = graph.input('kernels', 'float32', [columns, dimensions]);
  graph.output('byVectors', graph.op('Gemm', [upstream, kernels]), 'float32', ['words', dimensions]);
  graph.output('byKernels', graph.op('Gemm', [upstream, vectors], { transA: 1 }), 'float32', [
    columns,
    dimensions,
  ]);
  return graph;
}

/** ONNX Runtime searches the windows, and TensorFlow.js differentiates only what lies above the winners. */
export class FastBackend implements Backend {
  /** Holds the projections, and then their gradient. */
  private buffer = new Float32Array(0);

  private constructor(
    private readonly context: BackendContext,
    private readonly projector: Projector,
    private readonly search: WindowSearch,
    private readonly backward: Session,
  ) {}

  static async open(context: BackendContext, runtime: Runtime): Promise<FastBackend> {
    const { layout, weights } = context;
    return new FastBackend(
      context,
      await Projector.open(layout, weights.kernels, runtime, true),
      await WindowSearch.open(layout, runtime, true),
      await createSession(backwardGraph(layout).toModel(), runtime),
    );
  }

  async forward<T extends tf.TensorContainer>(
    batch: Batch,
    vectors: Float32Array,
    read: Computation<T>,
  ): Promise<T> {
    const winners = await this.findWinners(batch, vectors);
    return tf.tidy(() => this.run(winners, this.inputs(winners), read));
  }

  async gradients(batch: Batch, vectors: Float32Array, compute: Computation<tf.Scalar>): Promise<Gradients> {
    const { columns, dimensions } = this.context.layout;
    const winners = await this.findWinners(batch, vectors);
    const { loss, gradients } = differentiate(
      (...inputs) => this.run(winners, inputs, compute),
      () => this.inputs(winners),
    );
    const [byMaxima, byConstrained, byShares, biases, head, headBiases] = gradients;
    const words = batch.words.length + 1;
    const upstream = this.buffer.subarray(0, words * columns).fill(0);
    winners.backward(byMaxima, byConstrained, byShares, upstream);
    free(byMaxima);
    winners.free();
    const { byVectors, byKernels } = await this.backward.run({
      upstream: new Tensor(upstream, [words, columns]),
      vectors: new Tensor(vectors, [words, dimensions]),
      kernels: new Tensor(this.context.weights.kernels, [columns, dimensions]),
    });
    return {
      loss,
      vectors: byVectors.data as Float32Array,
      kernels: byKernels.data as Float32Array,
      biases,
      head,
      headBiases,
    };
  }

  async release(): Promise<void> {
    await Promise.all([this.projector.release(), this.search.release(), this.backward.release()]);
  }

  private async findWinners(batch: Batch, vectors: Float32Array): Promise<Winners> {
    const { layout, weights } = this.context;
    const length = (batch.words.length + 1) * layout.columns;
    if (length > this.buffer.length) this.buffer = new Float32Array(2 * length);
    const projections = this.buffer.subarray(0, length);
    await this.projector.project(vectors, projections);
    return new Winners(
      layout,
      batch,
      await this.search.run(projections, batch.texts),
      projections,
      weights.biases,
    );
  }

  private inputs({ maxima, constrainedMaxima, shares }: Winners): tf.Tensor[] {
    const { filters } = this.context.layout;
    const features = [maxima, constrainedMaxima, shares].map((cells) =>
      tf.tensor(cells, [cells.length / filters, filters]),
    );
    return [...features, ...topTensors(this.context.weights)];
  }

  private run<T>(winners: Winners, inputs: tf.Tensor[], compute: Computation<T>): T {
    const { weights, path } = this.context;
    const [maxima, constrainedMaxima, shares, biases, head, headBiases] = inputs;
    const sumActive = runningSumActive(winners.constrainedMaxima, weights.biases, path.length);
    return compute({ maxima, constrainedMaxima, shares }, { biases, head, headBiases }, sumActive);
  }
}
