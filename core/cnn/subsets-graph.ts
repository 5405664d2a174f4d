import type { Device } from '../contracts.js';
import { GraphBuilder } from '../onnx/graph.js';
import { onnx } from '../onnx/proto.js';
import { Tensor } from '../onnx/session.js';
import type { Narrowed } from './subsets-filters.js';
import type { Plan } from './subsets-plan.js';
import type { Layout } from './weights.js';

/** Rows gathered in one step of a scan. They should stay in the CPU's cache; a GPU gains from large steps. */
const ROWS_PER_STEP = { cpu: 1024, cuda: 1 << 16 };

type Feeds = Record<string, Tensor>;

/**
 * Carries out a plan for the filters of one width, and gives their part of each variant's logits. The tables
 * in between stay inside the graph: the Node binding copies every output, which costs more than computing it.
 */
export function subsetsGraph({ slots }: Layout): GraphBuilder {
  const graph = new GraphBuilder('subsets');
  const projections = graph.input('projections', 'float32', ['rows', 'filters']);
  const offsets = graph.input('slots', 'int32', ['width', 1]);
  const ones = graph.input('ones', 'float32', [1, 'width']);
  const head = graph.input('head', 'float32', ['filters', 'labels']);
  const tableShape = graph.op(
    'Concat',
    [graph.integers([-1]), graph.op('Shape', [projections], { start: 1 })],
    { axis: 0 },
  );
  const asTable = (steps: string): string => graph.op('Reshape', [steps, tableShape]);

  const windows = scan(graph, 'windows', (body, words) => {
    const firstSlots = body.op('Mul', [
      body.op('Transpose', [words]),
      body.constant(Int32Array.of(slots), []),
    ]);
    const terms = body.op('Gather', [projections, body.op('Add', [firstSlots, offsets])]);
    // On a CPU, a product with ones is faster than Sum or ReduceSum.
    return body.op('MatMul', [ones, body.op('Flatten', [terms])]);
  });
  const maxOf = (table: string) => (body: GraphBuilder, lists: string) =>
    body.op('ReduceMax', [body.op('Gather', [table, lists])], { axes: [1], keepdims: 0 });
  const pieces = scan(graph, 'pieces', maxOf(asTable(windows)));
  const maximaOf = maxOf(asTable(pieces));
  const logits = scan(graph, 'variants', (body, lists) => body.op('MatMul', [maximaOf(body, lists), head]));
  graph.output('logits', logits, 'float32', ['steps', 'variants', 'labels']);
  return graph;
}

/** Adds the inputs for some lists, and applies `step` to a few at a time, cut to the length of their longest. */
function scan(
  graph: GraphBuilder,
  name: keyof Plan,
  step: (body: GraphBuilder, lists: string) => string,
): string {
  const [steps, size, stride] = ['steps', 'size', 'stride'].map((axis) => `${name}/${axis}`);
  const body = new GraphBuilder(name);
  const padded = body.input(`${name}/padded`, 'int32', [size, stride]);
  const [zero, one] = [0, 1].map((value) => body.constant(Int32Array.of(value), [1]));
  const lists = body.op('Slice', [padded, zero, body.input(`${name}/length`, 'int32', [1]), one]);
  body.output(`${name}/result`, step(body, lists), 'float32', [`${name}/rows`, `${name}/columns`]);

  const inputs = [
    graph.input(name, 'int32', [steps, size, stride]),
    graph.input(`${name}/lengths`, 'int32', [steps, 1]),
  ];
  const result = graph.op('Scan', inputs, { num_scan_inputs: inputs.length });
  const type = onnx.AttributeProto.AttributeType.GRAPH;
  graph.nodes.at(-1)?.attribute?.push({ name: 'body', type, g: body.toModel().graph });
  return result;
}

/** @param group the index of a width */
export function widthFeeds({ layout, head, headBiases }: Narrowed, group: number): Feeds {
  const { filters, filtersPerWidth, firstSlots, widths } = layout;
  const width = widths[group];
  const labels = headBiases.length;
  const columns = new Float32Array(filtersPerWidth * labels);
  for (let label = 0; label < labels; label++) {
    const first = label * filters + group * filtersPerWidth;
    for (let filter = 0; filter < filtersPerWidth; filter++)
      columns[filter * labels + label] = head[first + filter];
  }
  return {
    slots: new Tensor(
      new Int32Array(width).map((_, offset) => firstSlots[group] + offset),
      [width, 1],
    ),
    ones: new Tensor(new Float32Array(width).fill(1), [1, width]),
    head: new Tensor(columns, [filtersPerWidth, labels]),
  };
}

export function planFeeds(plan: Plan, device: Device): Feeds {
  const feeds: Feeds = {};
  for (const [name, { count, stride, rows, lengths }] of Object.entries(plan)) {
    const steps = Math.ceil(count / Math.ceil(ROWS_PER_STEP[device] / stride));
    const size = Math.ceil(count / steps);
    const longest = new Int32Array(steps).map((_, step) => {
      let length = 1;
      for (let list = step * size; list < Math.min(count, (step + 1) * size); list++)
        length = Math.max(length, lengths[list]);
      return length;
    });
    const padded = rows.subarray(0, steps * size * stride).fill(0, count * stride);
    feeds[name] = new Tensor(padded, [steps, size, stride]);
    feeds[`${name}/lengths`] = new Tensor(longest, [steps, 1]);
  }
  return feeds;
}
