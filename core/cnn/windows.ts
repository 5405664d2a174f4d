import type { Runtime } from '../contracts.js';
import { elementTypes, GraphBuilder, type Attributes } from '../onnx/graph.js';
import { Tensor } from '../onnx/session.js';
import { shareSession, type SharedSession } from '../onnx/shared-session.js';
import type { Layout } from './weights.js';

/** Texts are cut into segments of up to this many windows, so that any mix of lengths is one dense tensor. */
const LONGEST_SEGMENT = 16;
/** A run's intermediate values should fit the CPU's cache. A GPU gains from large runs. */
const WINDOWS_PER_RUN = { cpu: 768, cuda: 65_536 };

/** One text after the search. */
export interface Searched {
  /** For each filter, the best window's value without its bias, or 0 when padding wins. */
  maxima: Float32Array;
  /** The text's rows of the projection table, with padding on both sides. */
  padded: Int32Array;
  /** The windows in a segment. */
  segment: number;
  /** [segments, filters] */
  segmentMaxima: Float32Array;
  /** [segments, filters]: where in each segment its maximum is. Empty unless the search locates. */
  offsets: Uint8Array;
}

function searchGraph(layout: Layout, locates: boolean): GraphBuilder {
  const { widths, firstSlots, slots, filters, filtersPerWidth, padding } = layout;
  const graph = new GraphBuilder('search');
  const scalar = (value: number): string => graph.constant(Int32Array.of(value), []);
  const table = graph.input('projections', 'float32', ['slots', filtersPerWidth]);
  const rows = graph.input('rows', 'int32', ['segments', 'span']);
  const firstSlotOfRow = graph.op('Mul', [rows, scalar(slots)]);
  const shifted = Array.from({ length: padding + 1 }, (_, offset) =>
    graph.op('Slice', [
      firstSlotOfRow,
      ...[offset, offset - padding || LONGEST_SEGMENT + padding, 1].map((value) => graph.integers([value])),
    ]),
  );
  const windows = widths.map((width, index) => {
    const slotsOf = (words: string, offset: number): string =>
      graph.op('Add', [words, scalar(firstSlots[index] + offset)]);
    return graph.op(
      'Sum',
      shifted.slice(0, width).map((words, offset) => graph.op('Gather', [table, slotsOf(words, offset)])),
    );
  });
  const reduced = (opType: string, attributes: Attributes): string =>
    graph.op(
      'Concat',
      windows.map((values) => graph.op(opType, [values], { ...attributes, keepdims: 0 })),
      { axis: 1 },
    );
  graph.output('maxima', reduced('ReduceMax', { axes: [1] }), 'float32', ['segments', filters]);
  if (locates) {
    const offsets = graph.op('Cast', [reduced('ArgMax', { axis: 1 })], { to: elementTypes.uint8 });
    graph.output('offsets', offsets, 'uint8', ['segments', filters]);
  }
  return graph;
}

/** Convolution and max-pooling, on a table of projections whose row 0 is the padding. */
export class WindowSearch {
  private constructor(
    private readonly session: SharedSession,
    private readonly layout: Layout,
    private readonly windowsPerRun: number,
    private readonly locates: boolean,
  ) {}

  /** @param locates also finds where the maxima are, which nearly doubles the cost */
  static async open(layout: Layout, runtime: Runtime, locates = false): Promise<WindowSearch> {
    const session = await shareSession(searchGraph(layout, locates), runtime);
    return new WindowSearch(session, layout, WINDOWS_PER_RUN[runtime.device], locates);
  }

  /** @param texts each as its rows of `projections` */
  async run(projections: Float32Array, texts: ArrayLike<number>[]): Promise<Searched[]> {
    const { filters, padding } = this.layout;
    const longest = texts.reduce((most, { length }) => Math.max(most, length + padding), 1);
    const segment = Math.min(LONGEST_SEGMENT, longest);
    const span = segment + padding;
    const counts = texts.map((text) => Math.ceil((text.length + padding) / segment));
    const total = counts.reduce((sum, count) => sum + count, 0);
    const segments = new Int32Array(total * span);
    const allPadded = new Int32Array(total * segment + texts.length * padding);
    const allMaxima = new Float32Array((total + texts.length) * filters);
    const allOffsets = new Uint8Array(this.locates ? total * filters : 0);

    let next = 0;
    const searched = texts.map((text, index) => {
      const [first, start] = [next, next * segment + index * padding];
      const padded = allPadded.subarray(start, start + counts[index] * segment + padding);
      padded.set(text, padding);
      for (let from = 0; next < first + counts[index]; next++, from += segment) {
        for (let at = 0; at < span; at++) segments[next * span + at] = padded[from + at];
      }
      const maxima = allMaxima.subarray((total + index) * filters, (total + index + 1) * filters);
      const [from, to] = [first * filters, next * filters];
      return {
        maxima,
        padded,
        segment,
        segmentMaxima: allMaxima.subarray(from, to),
        offsets: allOffsets.subarray(from, to),
      };
    });

    const { filtersPerWidth } = this.layout;
    const table = new Tensor(projections, [projections.length / filtersPerWidth, filtersPerWidth]);
    const segmentsPerRun = Math.floor(this.windowsPerRun / segment);
    for (let from = 0; from < total; from += segmentsPerRun) {
      const to = Math.min(total, from + segmentsPerRun);
      const into = (all: Float32Array | Uint8Array): Tensor =>
        new Tensor(all.subarray(from * filters, to * filters) as Float32Array, [to - from, filters]);
      await this.session.run(
        {
          projections: table,
          rows: new Tensor(segments.subarray(from * span, to * span), [to - from, span]),
        },
        { maxima: into(allMaxima), ...(this.locates && { offsets: into(allOffsets) }) },
      );
    }
    for (const text of searched) mergeSegments(text);
    return searched;
  }

  release(): Promise<void> {
    return this.session.release();
  }
}

function mergeSegments({ maxima, segmentMaxima }: Searched): void {
  const filters = maxima.length;
  for (let start = 0; start < segmentMaxima.length; start += filters) {
    for (let filter = 0; filter < filters; filter++) {
      maxima[filter] = Math.max(maxima[filter], segmentMaxima[start + filter]);
    }
  }
}

/** Where in `padded` a filter's first best window starts, or -1 when padding wins. Needs a search that locates. */
export function firstWinner({ maxima, segment, segmentMaxima, offsets }: Searched, filter: number): number {
  if (maxima[filter] === 0) return -1;
  let [at, first] = [filter, 0];
  while (at < segmentMaxima.length && segmentMaxima[at] !== maxima[filter]) {
    at += maxima.length;
    first += segment;
  }
  return first + offsets[at];
}
