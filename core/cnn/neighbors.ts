import type { Neighbor, Runtime } from '../contracts.js';
import { GraphBuilder } from '../onnx/graph.js';
import { createSession, Tensor } from '../onnx/session.js';
import { rounded } from '../results.js';
import type { Cnn } from './file.js';
import { wordVectors } from './weights.js';

const ROWS_PER_RUN = 4096;

/** A row's scale cancels in a cosine, so the graph reads the eight-bit values as they are. */
function cosineGraph(query: Float32Array): GraphBuilder {
  const graph = new GraphBuilder('neighbors');
  const norm = Math.hypot(...query) || 1;
  const unit = graph.constant(
    query.map((value) => value / norm),
    [query.length],
  );
  const rows = graph.op('Cast', [graph.input('rows', 'int8', ['words', query.length])], { to: 1 });
  const squares = graph.op('ReduceSum', [graph.op('Mul', [rows, rows]), graph.integers([1])], {
    keepdims: 0,
  });
  const norms = graph.op('Sqrt', [graph.op('Max', [squares, graph.constant(Float32Array.of(1), [])])]);
  graph.output('cosines', graph.op('Div', [graph.op('MatMul', [rows, unit]), norms]), 'float32', ['words']);
  return graph;
}

/** A term of several words is searched for by the mean of their vectors. */
export async function nearestWords(
  cnn: Cnn,
  term: string,
  limit: number,
  runtime: Runtime,
): Promise<Neighbor[]> {
  const { reader, weights } = cnn;
  const { vocabulary } = reader.settings;
  const { dimensions } = weights.layout;
  const { tokens } = reader.read(term);
  if (tokens.length === 0) return [];
  const vectors = wordVectors(
    weights.embeddings,
    tokens.map((token) => reader.rowsOf(token)),
  );
  const query = new Float32Array(dimensions);
  vectors.forEach((value, index) => (query[index % dimensions] += value));

  const own = new Set([0, ...tokens.map(({ id }) => id)]);
  const session = await createSession(cosineGraph(query).toModel(), runtime);
  let best: Neighbor[] = [];
  try {
    for (let from = 0; from < vocabulary.length; from += ROWS_PER_RUN) {
      const to = Math.min(vocabulary.length, from + ROWS_PER_RUN);
      const rows = weights.embeddings.values.subarray(from * dimensions, to * dimensions);
      const { cosines } = await session.run({ rows: new Tensor(rows, [to - from, dimensions]) });
      const bar = best[limit - 1]?.similarity ?? -Infinity;
      (cosines.data as Float32Array).forEach((cosine, index) => {
        if (cosine <= bar || own.has(from + index)) return;
        best.push({ word: vocabulary[from + index], similarity: rounded(cosine) });
      });
      best = best.sort((a, b) => b.similarity - a.similarity).slice(0, limit);
    }
  } finally {
    await session.release();
  }
  return best;
}
