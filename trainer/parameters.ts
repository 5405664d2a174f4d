import type { Cnn } from '../core/cnn/file.js';
import type { Reader } from '../core/cnn/reader.js';
import { Layout, wordVectors, type DenseWeights, type Shape } from '../core/cnn/weights.js';
import type { Random } from '../core/random.js';

const EMBEDDING_RANGE = 0.1;

export interface Parameters extends DenseWeights {
  layout: Layout;
  /** [rows, dimensions] */
  table: Float32Array;
}

export function randomParameters(shape: Shape, reader: Reader, labels: number, random: Random): Parameters {
  const layout = new Layout(shape);
  const { dimensions, columns, filters, slots, widths } = layout;
  const uniform = (length: number, range: number): Float32Array =>
    new Float32Array(length).map(() => (2 * random.next() - 1) * range);
  // The n-grams start at zero, so a spelling that training never met is read as nothing.
  const table = new Float32Array(reader.rows * dimensions);
  table.set(uniform((reader.settings.vocabulary.length - 1) * dimensions, EMBEDDING_RANGE), dimensions);
  return {
    layout,
    table,
    kernels: uniform(columns * dimensions, 1 / Math.sqrt((slots / widths.length) * dimensions)),
    biases: new Float32Array(filters),
    head: uniform(labels * filters, 1 / Math.sqrt(filters)),
    headBiases: new Float32Array(labels),
  };
}

/** A trained model's weights, grown to a longer vocabulary and more labels. New words start as it read them. */
export function grownParameters(
  { reader: before, weights }: Cnn,
  reader: Reader,
  labels: number,
): Parameters {
  const { layout, embeddings } = weights;
  const { vocabulary, buckets } = reader.settings;
  const known = before.settings.vocabulary.length;
  const rows = [
    ...vocabulary.map((word, id) => (id < known ? [id] : before.gramRows(word))),
    ...Array.from({ length: buckets }, (_, bucket) => [known + bucket]),
  ];
  const grown = (values: Float32Array, length: number): Float32Array => {
    const longer = new Float32Array(length);
    longer.set(values);
    return longer;
  };
  return {
    layout,
    table: wordVectors(embeddings, rows),
    kernels: weights.kernels.slice(),
    biases: weights.biases.slice(),
    head: grown(weights.head, labels * layout.filters),
    headBiases: grown(weights.headBiases, labels),
  };
}
