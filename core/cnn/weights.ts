import { z } from 'zod';

export const MAX_FILTERS = 4096;
export const MAX_WIDTH = 8;

export const shapeSchema = z
  .object({
    dimensions: z.int().min(1).max(1024),
    widths: z.array(z.int().min(1).max(MAX_WIDTH)).min(1),
    filtersPerWidth: z.int().min(1),
  })
  .refine(({ widths, filtersPerWidth }) => widths.length * filtersPerWidth <= MAX_FILTERS, {
    error: `a network has at most ${MAX_FILTERS} filters`,
  });
export type Shape = z.infer<typeof shapeSchema>;

/**
 * Where things sit in the flat arrays. A slot is one offset of one width, so widths 2, 3 and 4 make nine.
 * A word's projection holds, slot after slot, its dot product with each filter's kernel at that offset.
 */
export class Layout implements Shape {
  readonly dimensions: number;
  readonly widths: number[];
  readonly filtersPerWidth: number;
  readonly filters: number;
  readonly slots: number;
  /** The length of a projection. */
  readonly columns: number;
  /** Zero vectors on either side of a text. */
  readonly padding: number;
  /** For each width, its first slot. */
  readonly firstSlots: number[] = [];
  readonly widthOf: Int32Array;
  /** For each filter, its column at offset 0. Each further offset adds `filtersPerWidth`. */
  readonly columnOf: Int32Array;

  constructor({ dimensions, widths, filtersPerWidth }: Shape) {
    this.dimensions = dimensions;
    this.widths = widths;
    this.filtersPerWidth = filtersPerWidth;
    this.filters = widths.length * filtersPerWidth;
    this.slots = 0;
    for (const width of widths) {
      this.firstSlots.push(this.slots);
      this.slots += width;
    }
    this.columns = this.slots * filtersPerWidth;
    this.padding = Math.max(...widths) - 1;
    const group = (filter: number): number => Math.floor(filter / filtersPerWidth);
    this.widthOf = Int32Array.from({ length: this.filters }, (_, filter) => widths[group(filter)]);
    this.columnOf = this.widthOf.map(
      (_, filter) => this.firstSlots[group(filter)] * filtersPerWidth + (filter % filtersPerWidth),
    );
  }
}

/** The layers above the embeddings. */
export interface DenseWeights {
  /** [columns, dimensions] */
  kernels: Float32Array;
  /** [filters] */
  biases: Float32Array;
  /** [labels, filters] */
  head: Float32Array;
  /** [labels] */
  headBiases: Float32Array;
}

/** Eight bits a number, with a scale for each row. Row 0 is the padding, and is zero. */
export interface Embeddings {
  /** [rows, dimensions] */
  values: Int8Array;
  scales: Float32Array;
}

export interface CnnWeights extends DenseWeights {
  layout: Layout;
  embeddings: Embeddings;
}

export function quantize(table: Float32Array, dimensions: number): Embeddings {
  const values = new Int8Array(table.length);
  const scales = new Float32Array(table.length / dimensions);
  for (let row = 0, start = 0; row < scales.length; row++, start += dimensions) {
    let largest = 0;
    for (let at = start; at < start + dimensions; at++) largest = Math.max(largest, Math.abs(table[at]));
    scales[row] = largest / 127;
    if (largest === 0) continue;
    for (let at = start; at < start + dimensions; at++) values[at] = Math.round(table[at] / scales[row]);
  }
  return { values, scales };
}

/** One vector for each list of rows: their mean. */
export function wordVectors({ values, scales }: Embeddings, words: number[][]): Float32Array {
  // An integer to the compiler too, or the inner loop indexes with floats.
  const dimensions = (values.length / scales.length) | 0;
  const vectors = new Float32Array(words.length * dimensions);
  for (let word = 0; word < words.length; word++) {
    for (const row of words[word]) {
      const scale = scales[row] / words[word].length;
      const from = row * dimensions;
      const to = word * dimensions;
      for (let at = 0; at < dimensions; at++) vectors[to + at] += values[from + at] * scale;
    }
  }
  return vectors;
}
