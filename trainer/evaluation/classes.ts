import { sum } from '../../core/collections.js';
import type { Dataset } from '../../core/data/dataset.js';
import { indexOfMax, labelsFor, type Manifest } from '../../core/manifest.js';
import { mean } from './metrics.js';

/** For a model that gives each text one class or band. */
export interface ClassMetrics {
  names: string[];
  accuracy: number;
  /** Over the classes that the data holds. */
  macroF1: number;
  /** Rows by true class, then by predicted class. */
  counts: number[][];
}

export function classMetrics(
  manifest: Manifest,
  dataset: Dataset,
  scores: Float64Array[],
): ClassMetrics | undefined {
  const names = manifest.bands?.names ?? manifest.labels;
  const classOf = trueClass(manifest, dataset);
  if (!classOf) return undefined;
  const counts = names.map(() => names.map(() => 0));
  dataset.examples.forEach(({ targets }, row) => {
    const actual = classOf(targets);
    if (!Number.isNaN(actual)) counts[actual][names.indexOf(labelsFor(manifest, scores[row])[0])]++;
  });
  const f1s = counts.flatMap((row, index) =>
    sum(row) > 0 ? [(2 * row[index]) / (sum(row) + sum(counts.map((other) => other[index])))] : [],
  );
  const accuracy = sum(counts.map((row, index) => row[index])) / sum(counts.flat());
  return { names, accuracy, macroF1: mean(f1s), counts };
}

function trueClass(
  { bands, head, labels }: Manifest,
  dataset: Dataset,
): ((targets: number[]) => number) | undefined {
  if (bands) {
    const column = dataset.labels.indexOf(labels[0]);
    // Targets fall in bands of equal width, not in the model's own, so that all models meet the same truth.
    const { length } = bands.names;
    return column < 0 ? undefined : (targets) => Math.min(Math.floor(targets[column] * length), length - 1);
  }
  if (head !== 'softmax' || dataset.head !== 'softmax') return undefined;
  return (targets) => (Number.isNaN(targets[0]) ? NaN : labels.indexOf(dataset.labels[indexOfMax(targets)]));
}
