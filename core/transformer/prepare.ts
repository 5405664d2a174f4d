import { InputError, messageOf } from '../errors.js';
import { GraphBuilder } from '../onnx/graph.js';
import { Embeddings } from './graph/embeddings.js';
import { keepFirstRow } from './graph/first-row.js';
import { DataType, extend, prune, type Graph } from './graph/graph.js';
import { BATCH, probe, type Probe } from './graph/probe.js';
import { LOGITS, POOLED } from './settings.js';

export interface Prepared {
  /** Gives `logits` and `pooled`, in float32. */
  graph: Graph;
  probe: Probe;
}

/**
 * Turns an exported classifier into the graph of a model file.
 * @param sample makes a sequence of the given length
 */
export async function prepare(
  exported: Graph,
  outputs: string[],
  sample: (length: number) => number[],
): Promise<Prepared> {
  const output = outputs.includes(LOGITS) ? LOGITS : outputs[0];
  const logits = `exported/${output}`;
  const graph = renamed(prune(exported, [output]), { [POOLED]: `exported/${POOLED}`, [output]: logits });
  const { shapes, types } = await probeWith(graph, sample);

  const isRowPerText = (name: string): boolean =>
    shapes[name]?.length === 2 &&
    shapes[name][0] === BATCH &&
    typeof shapes[name][1] === 'number' &&
    types[name].startsWith('float');
  if (!isRowPerText(logits) || /embedding|pooler/.test(output)) {
    throw new InputError(
      `This is not a text classifier: its output "${output}" has the shape [${shapes[logits].join(', ')}], and is not one logit for each label.`,
    );
  }
  const values = graph.nodes.flatMap((node) => node.output).filter(isRowPerText);
  const pooled = values.findLast((name) => shapes[name][1] !== shapes[logits][1]) ?? logits;

  const builder = new GraphBuilder('outputs');
  for (const [name, value] of [
    [LOGITS, logits],
    [POOLED, pooled],
  ]) {
    builder.output(name, builder.op('Cast', [value], { to: DataType.FLOAT }), 'float32', []);
  }
  const prepared = keepFirstRow(extend(graph, builder, [...graph.nodes, ...builder.nodes]), shapes);
  return { graph: prepared, probe: await probeWith(prepared, sample) };
}

async function probeWith(graph: Graph, sample: (length: number) => number[]): Promise<Probe> {
  const embeddings = new Embeddings(graph);
  try {
    return await probe(embeddings.detached(), (size, length) =>
      embeddings.feeds(Array(size).fill(sample(length))),
    );
  } catch (error) {
    throw new InputError(
      `The graph does not run. It must be exported with dynamic batch and sequence axes. Cause: ${messageOf(error)}`,
    );
  }
}

function renamed(graph: Graph, names: Record<string, string>): Graph {
  const rename = (name: string): string => (Object.hasOwn(names, name) ? names[name] : name);
  const nodes = graph.nodes.map((node) => ({
    ...node,
    input: node.input.map(rename),
    output: node.output.map(rename),
  }));
  return { ...graph, nodes };
}
