import * as tf from '@tensorflow/tfjs';
import type { Batch } from '../batch.js';
import type { SumActive } from '../loss.js';
import {
  differentiate,
  topTensors,
  type Backend,
  type BackendContext,
  type Computation,
  type Gradients,
} from './backend.js';

/** The whole step in ordinary TensorFlow.js operations: the native path, and the reference for the fast one. */
export class PlainBackend implements Backend {
  /** [columns, filters]: 1 where a column belongs to a filter. */
  private readonly filterOfColumn: tf.Tensor;

  constructor(private readonly context: BackendContext) {
    const { columns, filters, widthOf, columnOf, filtersPerWidth } = context.layout;
    const cells = new Float32Array(columns * filters);
    widthOf.forEach((width, filter) => {
      for (let offset = 0; offset < width; offset++)
        cells[(columnOf[filter] + offset * filtersPerWidth) * filters + filter] = 1;
    });
    this.filterOfColumn = tf.tensor(cells, [columns, filters]);
  }

  async forward<T extends tf.TensorContainer>(
    batch: Batch,
    vectors: Float32Array,
    read: Computation<T>,
  ): Promise<T> {
    const winners = this.winningTokens(batch, vectors);
    return tf.tidy(() => this.run(batch, winners, this.inputs(vectors), read));
  }

  async gradients(
    batch: Batch,
    wordVectors: Float32Array,
    compute: Computation<tf.Scalar>,
  ): Promise<Gradients> {
    const winners = this.winningTokens(batch, wordVectors);
    const { loss, gradients } = differentiate(
      (...inputs) => this.run(batch, winners, inputs, compute),
      () => this.inputs(wordVectors),
    );
    const [vectors, kernels, biases, head, headBiases] = gradients;
    return { loss, vectors, kernels, biases, head, headBiases };
  }

  async release(): Promise<void> {
    this.filterOfColumn.dispose();
  }

  private inputs(vectors: Float32Array): tf.Tensor[] {
    const { layout, weights } = this.context;
    const matrix = (values: Float32Array): tf.Tensor =>
      tf.tensor(values, [values.length / layout.dimensions, layout.dimensions]);
    return [matrix(vectors), matrix(weights.kernels), ...topTensors(weights)];
  }

  /** For each text and column, the token under the winning window. The search needs no gradient. */
  private winningTokens({ texts }: Batch, wordVectors: Float32Array): number[][] {
    const { widths, firstSlots, filtersPerWidth, dimensions, padding, columns, widthOf, columnOf } =
      this.context.layout;
    // One more zero than the padding, so that each text's first window is padding alone.
    const gap = Array<number>(padding + 1).fill(0);
    const sequence = [...texts.flatMap((text) => [...gap, ...text]), ...gap];
    const windows = sequence.length - padding;
    const starts = tf.tidy(() => {
      const [vectors, kernels] = this.inputs(wordVectors);
      const embedded = tf.gather(vectors, tf.tensor1d(sequence, 'int32'));
      const convolved = widths.map((width, index) => {
        const parts = Array.from({ length: width }, (_, offset) => {
          const kernel = kernels.slice(
            [(firstSlots[index] + offset) * filtersPerWidth, 0],
            [filtersPerWidth, dimensions],
          );
          return tf.matMul(embedded.slice([offset, 0], [windows, dimensions]), kernel, false, true);
        });
        return tf.addN(parts);
      });
      const perText = tf.split(tf.concat(convolved, 1), [
        ...texts.map(({ length }) => length + gap.length),
        1,
      ]);
      return tf.stack(perText.slice(0, -1).map((values) => values.argMax(0))).arraySync() as number[][];
    });
    return starts.map((byFilter) => {
      const tokens = Array<number>(columns);
      byFilter.forEach((start, filter) => {
        for (let offset = 0; offset < widthOf[filter]; offset++) {
          tokens[columnOf[filter] + offset * filtersPerWidth] = start + offset - gap.length;
        }
      });
      return tokens;
    });
  }

  private run<T>(
    { texts, constraints }: Batch,
    winners: number[][],
    inputs: tf.Tensor[],
    compute: Computation<T>,
  ): T {
    const { layout, path } = this.context;
    const [vectors, kernels, biases, head, headBiases] = inputs;
    const words = winners.flatMap((tokens, text) => tokens.map((token) => texts[text][token] ?? 0));
    const contributions = tf
      .gather(vectors, tf.tensor1d(words, 'int32'))
      .reshape([texts.length, layout.columns, layout.dimensions])
      .mul(kernels)
      .sum(2);
    const maxima = tf.matMul(contributions, this.filterOfColumn);
    const top = { biases, head, headBiases };
    if (constraints.length === 0)
      return compute({ maxima, constrainedMaxima: maxima, shares: maxima }, top, (values) => values);

    const constrained = tf.gather(
      contributions,
      tf.tensor1d(
        constraints.map(({ text }) => text),
        'int32',
      ),
    );
    const isInside = constraints.map(({ text, tokens }) =>
      winners[text].map((token) => Number(tokens.includes(token))),
    );
    const constrainedMaxima = tf.matMul(constrained, this.filterOfColumn);
    const shares = tf.matMul(constrained.mul(tf.tensor(isInside)), this.filterOfColumn);

    const isOn = tf.step(
      constrainedMaxima
        .expandDims(1)
        .mul(tf.tensor(path, [path.length, 1]))
        .add(biases),
    );
    const sumActive: SumActive = (values, weights) =>
      tf
        .matMul(isOn.mul(values.expandDims(1)).reshape([-1, layout.filters]), weights, false, true)
        .reshape([constraints.length, path.length, -1]);
    return compute({ maxima, constrainedMaxima, shares }, top, sumActive);
  }
}
