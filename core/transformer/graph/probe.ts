import { GraphBuilder } from '../../onnx/graph.js';
import { createSession } from '../../onnx/session.js';
import { dimsOf, extend, toModel, type Graph, type Shapes } from './graph.js';
import type { Values } from './stages.js';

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
  const values = graph.nodes.flatMap(({ output }) => output.filter(Boolean));
  const measured = [...graph.inputs.map(({ name }) => name!), ...values];
  const builder = new GraphBuilder('probe');
  const measures = measured.map((name) => builder.op('Shape', [name]));
  // The values themselves are outputs only so that the session tells their types.
  const model = toModel(
    extend(graph, builder, [...graph.nodes, ...builder.nodes]),
    [...values, ...measures].map((name) => ({ name })),
  );
  const session = await createSession(
    model,
    { device: 'cpu', threads: 1 },
    { graphOptimizationLevel: 'disabled' },
  );
  try {
    const runs: number[][][] = [];
    for (const { batch, sequence } of SIZES) {
      const results = await session.run(feeds(batch, sequence), measures);
      runs.push(measures.map((name) => Array.from(results[name].data as BigInt64Array, Number)));
    }
    const [first, second] = runs;
    const shapes = measured.map((name, index) => [
      name,
      first[index].map((size, axis) => nameSize(size, second[index][axis])),
    ]);
    const types = session.outputMetadata
      .slice(0, values.length)
      .map((value) => [value.name, value.isTensor ? value.type : 'other']);
    return {
      shapes: Object.fromEntries([
        ...[...graph.weights].map(([name, tensor]) => [name, dimsOf(tensor)]),
        ...shapes,
      ]),
      types: Object.fromEntries(types),
    };
  } finally {
    await session.release();
  }
}

function nameSize(first: number, second: number): number | string {
  if (first === second) return first;
  const axis = ([BATCH, SEQUENCE] as const).find(
    (name) => SIZES[0][name] === first && SIZES[1][name] === second,
  );
  return axis ?? 'other';
}
