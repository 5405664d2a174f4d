import * as tf from '@tensorflow/tfjs';
import type { SumActive } from '../loss.js';

/**
 * A filter turns on once and stays on, so a sum over the active filters is a running total over steps.
 * That needs no [constraints, steps, filters] tensor.
 */
export function runningSumActive(maxima: Float32Array, biases: Float32Array, steps: number): SumActive {
  const filters = biases.length;
  const rows = maxima.length / filters;
  // The first step s whose midpoint (s + 0.5) / steps is past the filter's knot.
  const onsets = new Int32Array(maxima.length);
  for (let at = 0; at < onsets.length; at++) {
    const bias = biases[at % filters];
    onsets[at] =
      bias > 0 ? 0 : maxima[at] > 0 ? Math.min(steps, Math.floor((-bias / maxima[at]) * steps + 0.5)) : steps;
  }

  function forward(values: Float32Array, head: Float32Array, labels: number): Float32Array {
    const sums = new Float32Array(rows * steps * labels);
    for (let row = 0; row < rows; row++) {
      const first = row * steps * labels;
      for (let filter = 0, at = row * filters; filter < filters; filter++, at++) {
        if (onsets[at] === steps || values[at] === 0) continue;
        const cell = first + onsets[at] * labels;
        for (let label = 0; label < labels; label++)
          sums[cell + label] += values[at] * head[label * filters + filter];
      }
      for (let cell = first + labels; cell < first + steps * labels; cell++)
        sums[cell] += sums[cell - labels];
    }
    return sums;
  }

  function backward(
    upstream: Float32Array,
    values: Float32Array,
    head: Float32Array,
    labels: number,
  ): Float32Array[] {
    const [byValue, byHead] = [new Float32Array(values.length), new Float32Array(head.length)];
    const later = upstream.slice();
    for (let row = 0; row < rows; row++) {
      const first = row * steps * labels;
      for (let cell = first + (steps - 1) * labels - 1; cell >= first; cell--)
        later[cell] += later[cell + labels];
      for (let filter = 0, at = row * filters; filter < filters; filter++, at++) {
        if (onsets[at] === steps) continue;
        const cell = first + onsets[at] * labels;
        let total = 0;
        for (let label = 0; label < labels; label++) {
          total += later[cell + label] * head[label * filters + filter];
          byHead[label * filters + filter] += later[cell + label] * values[at];
        }
        byValue[at] = total;
      }
    }
    return [byValue, byHead];
  }

  return tf.customGrad((...inputs) => {
    const tensors = inputs.slice(0, 2) as tf.Tensor[];
    const [values, head] = tensors.map((tensor) => tensor.dataSync<'float32'>());
    const labels = head.length / filters;
    return {
      value: tf.tensor(forward(values, head, labels), [rows, steps, labels]),
      gradFunc: (upstream: tf.Tensor) =>
        backward(upstream.dataSync<'float32'>(), values, head, labels).map((gradient, index) =>
          tf.tensor(gradient, tensors[index].shape),
        ),
    };
  });
}
