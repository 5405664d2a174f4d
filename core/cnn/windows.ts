import type { Runtime } from '../contracts.js';
import { GraphBuilder } from '../onnx/graph.js';
import { createSession, Tensor, type Session } from '../onnx/session.js';
import type { Layout } from './weights.js';

/** Texts are cut into segments of this many windows, so that any mix of lengths is one dense tensor. */
const SEGMENT = 16;
/** A run's intermediate values should fit the CPU's cache. A GPU gains from large runs. */
const SEGMENTS_PER_RUN = { cpu: 96, cuda: 4096 };

/** One text after the search. */
export interface Searched {
  /** For each filter, the best window's value without its bias, or 0 when padding wins. */
  maxima: Float32Array;
  /** The text's rows of the projection table, with padding on both sides. */
  padded: Int32Array;
  /** [segments, filters] */
  segmentMaxima: Float32Array;
}

function searchGraph({ widths, firstSlots, slots, filters, filtersPerWidth, padding }: Layout): GraphBuilder {
  const graph = new GraphBuilder('search');
  const scalar = (value: number): string => graph.constant(Int32Array.of(value), []);
  const table = graph.input('projections', 'float32', ['slots', filtersPerWidth]);
  const rows = graph.input('rows', 'int32', ['segments', SEGMENT + padding]);
  const firstSlotOfRow = graph.op('Mul', [rows, scalar(slots)]);
  const shifted = Array.from({ length: padding + 1 }, (_, offset) =>
    graph.op('Slice', [
      firstSlotOfRow,
      ...[offset, offset + SEGMENT, 1].map((value) => graph.integers([value])),
    ]),
  );
  const maxima = widths.map((width, index) => {
    const parts = shifted
      .slice(0, width)
      .map((words, offset) =>
        graph.op('Gather', [table, graph.op('Add', [words, scalar(firstSlots[index] + offset)])]),
      );
    return graph.op('ReduceMax', [graph.op('Sum', parts)], { axes: [1], keepdims: 0 });
  });
  graph.output('maxima', graph.op('Concat', maxima, { axis: 1 }), 'float32', ['segments', filters]);
  return graph;
}

/** Convolution and max-pooling, on a table of projections whose row 0 is the padding. */
export class WindowSearch {
  private constructor(
    private readonly session: Session,
    private readonly layout: Layout,
    private readonly segmentsPerRun: number,
  ) {}

  static async open(layout: Layout, runtime: Runtime): Promise<WindowSearch> {
    const session = await createSession(searchGraph(layout).toModel(), runtime);
    return new WindowSearch(session, layout, SEGMENTS_PER_RUN[runtime.device]);
  }

  /** @param texts each as its rows of `projections` */
  async run(projections: Float32Array, texts: ArrayLike<number>[]): Promise<Searched[]> {
    const { filters, padding } = this.layout;
    const span = SEGMENT + padding;
    const counts = texts.map((text) => Math.ceil((text.length + padding) / SEGMENT));
    const total = counts.reduce((sum, count) => sum + count, 0);
    const segments = new Int32Array(total * span);
    const allPadded = new Int32Array(total * SEGMENT + texts.length * padding);
    const allMaxima = new Float32Array((total + texts.length) * filters);

    let segment = 0;
    const searched = texts.map((text, index) => {
      const [first, start] = [segment, segment * SEGMENT + index * padding];
      const padded = allPadded.subarray(start, start + counts[index] * SEGMENT + padding);
      padded.set(text, padding);
      for (let from = 0; segment < first + counts[index]; segment++, from += SEGMENT) {
        for (let at = 0; at < span; at++) segments[segment * span + at] = padded[from + at];
      }
      const maxima = allMaxima.subarray((total + index) * filters, (total + index + 1) * filters);
      return { maxima, padded, segmentMaxima: allMaxima.subarray(first * filters, segment * filters) };
    });

    const { filtersPerWidth } = this.layout;
    const table = new Tensor(projections, [projections.length / filtersPerWidth, filtersPerWidth]);
    for (let from = 0; from < total; from += this.segmentsPerRun) {
      const to = Math.min(total, from + this.segmentsPerRun);
      await this.session.run(
        {
          projections: table,
          rows: new Tensor(segments.subarray(from * span, to * span), [to - from, span]),
        },
        { maxima: new Tensor(allMaxima.subarray(from * filters, to * filters), [to - from, filters]) },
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

/**
 * Writes to `winners` where in `padded` a filter's best windows start, and returns their number: several
 * when a phrase repeats, and none when padding wins. Only segments that hold the maximum are looked at.
 */
export function findWinners(
  layout: Layout,
  projections: Float32Array,
  { maxima, padded, segmentMaxima }: Searched,
  filter: number,
  winners: number[],
): number {
  const { filters, columns, filtersPerWidth } = layout;
  const width = layout.widthOf[filter];
  const column = layout.columnOf[filter];
  const maximum = maxima[filter];
  if (maximum === 0) return 0;
  let count = 0;
  let best = -Infinity;
  for (let at = filter, first = 0; at < segmentMaxima.length; at += filters, first += SEGMENT) {
    if (segmentMaxima[at] !== maximum) continue;
    for (let start = first; start < first + SEGMENT; start++) {
      let value = 0;
      for (let offset = 0; offset < width; offset++) {
        value += projections[padded[start + offset] * columns + column + offset * filtersPerWidth];
      }
      if (value < best) continue;
      if (value > best) count = 0;
      best = value;
      winners[count++] = start;
    }
  }
  return count;
}
