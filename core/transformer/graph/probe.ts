import { createSession } from '../../onnx/session.js';
import { toModel, dimsOf, type Graph, type Shapes } from './graph.js';
import { pick, type Values } from './stages.js';

export const BATCH = 'batch';
export const SEQUENCE = 'sequence';

/** Two sizes of input, chosen so that no sum or product of one pair passes for either axis. */
const SIZES = [
  { batch: 2, sequence: 7 },
  { batch: 3, sequence: 11 },
];

export interface Probe {
  shapes: Shapes;
  /** The element type of each computed value, such as `float32`. */
  types: Record<string, string>;
}

/** Learns every value's shape by running the graph twice, which works whatever the exporter recorded. */
export async function probe(
  graph: Graph,
  feeds: (batch: number, sequence: number) => Values,
): Promise<Probe> {
  const outputs = graph.nodes.flatMap(({ output }) => output.filter(Boolean).map((name) => ({ name })));
  const session = await createSession(
    toModel(graph, outputs),
    { device: 'cpu', threads: 1 },
    { graphOptimizationLevel: 'disabled' },
  );
  const runs: Values[] = [];
  try {
    for (const { batch, sequence } of SIZES) {
      const inputs = feeds(batch, sequence);
      runs.push({ ...inputs, ...(await session.run(pick(inputs, session.inputNames))) });
    }
  } finally {
    await session.release();
  }

  const shapes: Shapes = Object.fromEntries(
    [...graph.weights].map(([name, tensor]) => [name, dimsOf(tensor)]),
  );
  const types: Probe['types'] = {};
  for (const [name, { dims, type }] of Object.entries(runs[0])) {
    shapes[name] = dims.map((size, axis) => nameSize(size, runs[1][name].dims[axis]));
    types[name] = type;
  }
  return { shapes, types };
}

function nameSize(first: number, second: number): number | string {
  if (first === second) return first;
  const axis = ([BATCH, SEQUENCE] as const).find(
    (name) => SIZES[0][name] === first && SIZES[1][name] === second,
  );
  return axis ?? 'other';
}
