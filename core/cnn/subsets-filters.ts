import { Layout, type CnnWeights } from './weights.js';

/** The part of a network that some labels read. */
export interface Narrowed extends Pick<CnnWeights, 'layout' | 'biases' | 'head' | 'headBiases'> {
  /** For each of its columns, the column of the whole network's projections. */
  sources: Int32Array;
}

/** Leaves out the filters that belong to other labels. They hold the same places in each width. */
export function narrowed({ layout, biases, head, headBiases }: CnnWeights, labels: number[]): Narrowed {
  const { widths, filters, filtersPerWidth, slots } = layout;
  const isRead = (place: number): boolean =>
    labels.some((label) =>
      widths.some((_, group) => head[label * filters + group * filtersPerWidth + place] !== 0),
    );
  const places = Array.from({ length: filtersPerWidth }, (_, place) => place).filter(
    (place) => place === 0 || isRead(place),
  );
  const inEach = (groups: number): number[] =>
    Array.from({ length: groups }, (_, group) =>
      places.map((place) => group * filtersPerWidth + place),
    ).flat();
  const kept = inEach(widths.length);
  return {
    layout: new Layout({ ...layout, filtersPerWidth: places.length }),
    biases: Float32Array.from(kept, (filter) => biases[filter]),
    head: new Float32Array(labels.flatMap((label) => kept.map((filter) => head[label * filters + filter]))),
    headBiases: Float32Array.from(labels, (label) => headBiases[label]),
    sources: new Int32Array(inEach(slots)),
  };
}
