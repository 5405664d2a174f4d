import { Layout, type CnnWeights } from './weights.js';

/** In floats. Rows of whole lines are copied and compared faster, even with a few idle filters. */
const CACHE_LINE = 16;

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
  const all = Array.from({ length: filtersPerWidth }, (_, place) => place);
  const read = all.filter(isRead);
  const room = Math.ceil(Math.max(1, read.length) / CACHE_LINE) * CACHE_LINE;
  const places = [...read, ...all.filter((place) => !isRead(place))].slice(0, room);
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
