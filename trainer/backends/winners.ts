import type { Layout } from '../../core/cnn/weights.js';
import type { Searched, SearchedBatch } from '../../core/cnn/windows.js';
import { free } from '../../core/memory.js';
import type { Batch } from '../batch.js';

const NONE = -1;

/** A batch's winning windows: the sparse, linear map from projections to the loss's features, and back. */
export class Winners {
  readonly maxima: Float32Array;
  readonly constrainedMaxima: Float32Array;
  readonly shares: Float32Array;
  /** [texts, filters]: where in the padded text each window starts. A filter that stays off needs none. */
  private readonly starts: Int32Array;
  private readonly searched: Searched[];

  constructor(
    private readonly layout: Layout,
    private readonly batch: Batch,
    { maxima, starts, texts }: SearchedBatch,
    projections: Float32Array,
    biases: Float32Array,
  ) {
    const { filters } = layout;
    [this.maxima, this.starts, this.searched] = [maxima, starts, texts];
    for (let first = 0; first < starts.length; first += filters) {
      for (let filter = 0, at = first; filter < filters; filter++, at++) {
        if (maxima[at] === 0 || biases[filter] + maxima[at] <= 0) starts[at] = NONE;
      }
    }

    this.constrainedMaxima = new Float32Array(batch.constraints.length * filters);
    batch.constraints.forEach(({ text }, index) =>
      this.constrainedMaxima.set(texts[text].maxima, index * filters),
    );
    this.shares = new Float32Array(this.constrainedMaxima.length);
    this.forEachShare((share, cell) => (this.shares[share] += projections[cell]));
  }

  /** Adds the gradient for the projections to `target`. */
  backward(
    byMaxima: Float32Array,
    byConstrained: Float32Array,
    byShares: Float32Array,
    target: Float32Array,
  ): void {
    const { filters, columns, filtersPerWidth, widthOf, columnOf } = this.layout;
    this.batch.constraints.forEach(({ text }, index) => {
      for (let filter = 0; filter < filters; filter++)
        byMaxima[text * filters + filter] += byConstrained[index * filters + filter];
    });
    this.searched.forEach(({ padded }, text) => {
      for (let filter = 0, at = text * filters; filter < filters; filter++, at++) {
        const start = this.starts[at];
        if (start === NONE || byMaxima[at] === 0) continue;
        for (let offset = 0; offset < widthOf[filter]; offset++) {
          target[padded[start + offset] * columns + columnOf[filter] + offset * filtersPerWidth] +=
            byMaxima[at];
        }
      }
    });
    this.forEachShare((share, cell) => (target[cell] += byShares[share]));
  }

  free(): void {
    free(this.maxima, this.starts);
  }

  /** Visits each cell of the projections that a constraint's tokens put into a winning window. */
  private forEachShare(visit: (share: number, cell: number) => void): void {
    const { filters, columns, filtersPerWidth, widthOf, columnOf, padding } = this.layout;
    this.batch.constraints.forEach(({ text, tokens }, index) => {
      const { padded } = this.searched[text];
      const isInside = new Uint8Array(padded.length);
      for (const token of tokens) isInside[token + padding] = 1;
      for (let filter = 0; filter < filters; filter++) {
        const start = this.starts[text * filters + filter];
        if (start === NONE) continue;
        for (let offset = 0; offset < widthOf[filter]; offset++) {
          if (!isInside[start + offset]) continue;
          visit(
            index * filters + filter,
            padded[start + offset] * columns + columnOf[filter] + offset * filtersPerWidth,
          );
        }
      }
    });
  }
}
