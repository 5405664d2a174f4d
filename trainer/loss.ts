import * as tf from '@tensorflow/tfjs';
import type { Manifest } from '../core/manifest.js';
import type { Batch, Labelling } from './batch.js';

/** What the convolution hands to the loss. */
export interface Features {
  /** [texts, filters]: each filter's best window, without its bias. */
  maxima: tf.Tensor;
  /** [constraints, filters]: the maxima of each constraint's text. */
  constrainedMaxima: tf.Tensor;
  /** [constraints, filters]: the part of those maxima that the constraint's tokens add. */
  shares: tf.Tensor;
}

export interface TopLayers {
  biases: tf.Tensor;
  head: tf.Tensor;
  headBiases: tf.Tensor;
}

/**
 * For each step of the path, sums `values * head` over the filters that are on at that step:
 * [constraints, filters] to [constraints, steps, labels].
 */
export type SumActive = (values: tf.Tensor, head: tf.Tensor) => tf.Tensor;

export interface Objective {
  kind: Manifest['head'];
  /** The points of the path, from the baseline at 0 to the text at 1. */
  path: number[];
  /**
   * Added to the slope of the probability. A word that saturates the score has an attribution that no small
   * change can move, so without this a prior has no gradient on the very words that it is meant for.
   */
  slopeFloor: number;
  /** Divides the logits that are held to a teacher's. */
  temperature: number;
}

export function logits(
  maxima: tf.Tensor,
  { biases, head, headBiases }: TopLayers,
  dropout?: Float32Array,
): tf.Tensor {
  const pooled = tf.relu(maxima.add(biases));
  const kept = dropout ? pooled.mul(tf.tensor(dropout, pooled.shape)) : pooled;
  return tf.matMul(kept, head, false, true).add(headBiases);
}

/** Equation 4, summed over the batch. */
export function crossEntropy(z: tf.Tensor, labelling: Labelling, kind: Objective['kind']): tf.Tensor {
  const [y, weights] = [labelling.targets, labelling.weights].map((cells) => tf.tensor(cells, z.shape));
  const losses = kind === 'softmax' ? y.mul(tf.logSoftmax(z)).neg() : tf.softplus(z).sub(y.mul(z));
  return losses.mul(weights).sum();
}

/** Equation 1, for the tokens of each constraint: [constraints, labels]. */
export function attributions(
  features: Features,
  top: TopLayers,
  sumActive: SumActive,
  objective: Objective,
): tf.Tensor {
  const { biases, head, headBiases } = top;
  const along = tf.tensor(objective.path, [objective.path.length, 1]);
  const z = sumActive(tf.zerosLike(features.shares).add(biases), head)
    .add(sumActive(features.constrainedMaxima, head).mul(along))
    .add(headBiases);
  const push = sumActive(features.shares, head);
  if (objective.kind === 'softmax') {
    const p = tf.softmax(z);
    const floor = push.sub(push.mean(2, true)).mul(objective.slopeFloor);
    return p
      .mul(push.sub(p.mul(push).sum(2, true)))
      .add(floor)
      .mean(1);
  }
  const p = tf.sigmoid(z);
  return p.sub(p.square()).add(objective.slopeFloor).mul(push).mean(1);
}

/** Equation 2 times lambda, summed over the batch. */
export function priorLoss(a: tf.Tensor, { constraints }: Batch): tf.Tensor {
  const [t, above, below] = (['targets', 'above', 'below'] as const).map((field) =>
    tf.tensor(
      constraints.flatMap((constraint) => constraint[field]),
      a.shape,
    ),
  );
  const error = a.sub(t);
  return tf.relu(error).square().mul(above).add(tf.relu(error.neg()).square().mul(below)).sum();
}

/** Equation 3, as a mean over the batch's texts. */
export function jointLoss(
  features: Features,
  top: TopLayers,
  sumActive: SumActive,
  batch: Batch,
  objective: Objective,
): tf.Scalar {
  const { kind, temperature } = objective;
  const z = logits(features.maxima, top, batch.dropout);
  let loss = crossEntropy(z, batch, kind);
  // Distillation (Hinton et al. 2015). The square keeps its gradient's size at any temperature.
  if (batch.taught)
    loss = loss.add(crossEntropy(z.div(temperature), batch.taught, kind).mul(temperature ** 2));
  if (batch.constraints.length > 0)
    loss = loss.add(priorLoss(attributions(features, top, sumActive, objective), batch));
  return loss.div(batch.texts.length);
}
