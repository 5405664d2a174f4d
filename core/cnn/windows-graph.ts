import { elementTypes, GraphBuilder } from '../onnx/graph.js';
import type { Layout } from './weights.js';

/** Texts are cut into segments of up to this many windows, so that any mix of lengths is one dense tensor. */
export const LONGEST_SEGMENT = 16;
/** Far below the gap between any two windows that differ, yet not lost beside zero. */
const MARK = 2 ** -100;

/**
 * Gives each segment's `maxima`, and if it `locates`, the `offsets` of the first windows that reach them. A
 * segment comes as its words' `rows` of `projections`.
 */
export function searchGraph(layout: Layout, locates: boolean): GraphBuilder {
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
    return shifted
      .slice(0, width)
      .map((words, offset) => graph.op('Gather', [table, slotsOf(words, offset)]))
      .reduce((sum, term) => graph.op('Add', [sum, term]));
  });
  const highest = (values: string): string => graph.op('ReduceMax', [values], { axes: [1] });
  const joined = (parts: string[]): string => graph.op('Concat', parts, { axis: 2 });
  const shape = ['segments', 1, filters];
  const maxima = windows.map(highest);
  graph.output('maxima', joined(maxima), 'float32', shape);
  if (!locates) return graph;

  // ArgMax is not vectorised. Less the maximum, only a winner is zero, so only a winner keeps a mark of its place.
  const allMarks = new Float32Array(LONGEST_SEGMENT * filtersPerWidth).map(
    (_, at) => -MARK * Math.floor(at / filtersPerWidth),
  );
  const marks = graph.op('Slice', [
    graph.constant(allMarks, [LONGEST_SEGMENT, filtersPerWidth]),
    graph.integers([0]),
    graph.op('Shape', [shifted[0]], { start: 1 }),
  ]);
  const kept = windows.map((values, index) =>
    highest(graph.op('Add', [graph.op('Sub', [values, maxima[index]]), marks])),
  );
  const offsets = graph.op('Mul', [joined(kept), graph.constant(Float32Array.of(-1 / MARK), [])]);
  graph.output('offsets', graph.op('Cast', [offsets], { to: elementTypes.int32 }), 'int32', shape);
  return graph;
}
