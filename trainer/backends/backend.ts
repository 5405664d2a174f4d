import * as tf from '@tensorflow/tfjs';
import type { DenseWeights, Layout } from '../../core/cnn/weights.js';
import type { Batch } from '../batch.js';
import type { Features, SumActive, TopLayers } from '../loss.js';

/** The gradient of the loss for each weight, and for each of the batch's word vectors. */
export interface Gradients extends DenseWeights {
  loss: number;
  vectors: Float32Array;
}

export type Computation<T> = (features: Features, top: TopLayers, sumActive: SumActive) => T;

/** Runs the convolution under a loss. `vectors` is [1 + words, dimensions], with the padding first. */
export interface Backend {
  /** Tensors made inside `read` are freed when it returns. */
  forward<T extends tf.TensorContainer>(
    batch: Batch,
    vectors: Float32Array,
    read: Computation<T>,
  ): Promise<T>;
  gradients(batch: Batch, vectors: Float32Array, loss: Computation<tf.Scalar>): Promise<Gradients>;
  release(): Promise<void>;
}

/** A backend reads the weights afresh in each call: the optimiser changes them in place. */
export interface BackendContext {
  layout: Layout;
  weights: DenseWeights;
  path: number[];
}

export function topTensors({ biases, head, headBiases }: DenseWeights): tf.Tensor[] {
  return [tf.tensor(biases), tf.tensor(head, [headBiases.length, biases.length]), tf.tensor(headBiases)];
}

/** The value of `compute`, then its gradient for each input, as plain arrays. */
export function differentiate(
  compute: (...inputs: tf.Tensor[]) => tf.Scalar,
  makeInputs: () => tf.Tensor[],
): { loss: number; gradients: Float32Array[] } {
  // `tidy` searches what it returns for tensors, number by number, so the arrays are read outside it.
  const [value, ...grads] = tf.tidy(() => {
    const inputs = makeInputs();
    const { value, grads } = tf.engine().gradients(() => compute(...inputs), inputs, undefined, true);
    // An input that the loss does not use has no gradient.
    return [value, ...grads.map((grad, index) => grad ?? tf.zerosLike(inputs[index]))];
  });
  const result = { loss: value.dataSync()[0], gradients: grads.map((grad) => grad.dataSync<'float32'>()) };
  tf.dispose([value, grads]);
  return result;
}
