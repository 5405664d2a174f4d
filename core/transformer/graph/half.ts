import { Float16Array } from '@petamoriken/float16';
import { GraphBuilder } from '../../onnx/graph.js';
import { Embeddings } from './embeddings.js';
import { DataType, extend, type Graph } from './graph.js';

/** Stores a float32 table of word embeddings in 16 bits. All arithmetic stays in float32. */
export function withHalfEmbeddings(graph: Graph): Graph {
  const embeddings = new Embeddings(graph);
  const { table, rows, width, value, lookup } = embeddings;
  if (value !== lookup.output[0]) return graph;

  const halves = new Float16Array(rows * width);
  for (let row = 0; row < rows; row++) halves.set(embeddings.vectors([row]), row * width);
  const builder = new GraphBuilder('half');
  const name = `${table.name}/half`;
  builder.initializers.push({
    name,
    dims: table.dims,
    dataType: DataType.FLOAT16,
    rawData: new Uint8Array(halves.buffer),
  });
  builder.op('Cast', [builder.op('Gather', [name, lookup.input[1]])], { to: DataType.FLOAT });
  builder.nodes.at(-1)!.output = [value];
  return extend(
    graph,
    builder,
    graph.nodes.flatMap((node) => (node === lookup ? builder.nodes : node)),
  );
}
