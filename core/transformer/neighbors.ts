import { setImmediate } from 'node:timers/promises';
import type { Neighbor } from '../contracts.js';
import { rounded } from '../results.js';
import type { Embeddings } from './graph/embeddings.js';
import type { PieceTokenizer } from './tokenizer.js';
import { dot, meanOf, rowsOf } from './vectors.js';

const ROWS_PER_TURN = 2048;

/** The whole words of the vocabulary that lie nearest to the mean of a word's pieces. */
export async function nearestWords(
  word: string,
  limit: number,
  tokenizer: PieceTokenizer,
  embeddings: Embeddings,
): Promise<Neighbor[]> {
  // Most vocabularies mark the start of a word by the space before it.
  const pieces = await tokenizer.ids(` ${word.trim()}`);
  if (!(await tokenizer.decode(pieces))) return [];
  const query = meanOf(rowsOf(embeddings.vectors(pieces), pieces.length));
  const queryLength = Math.sqrt(dot(query, query));

  const similarities = new Float64Array(tokenizer.size);
  for (let id = 0; id < similarities.length; id++) {
    if (id % ROWS_PER_TURN === 0) await setImmediate();
    const vector = embeddings.vectors([id]);
    similarities[id] = dot(query, vector) / (queryLength * Math.sqrt(dot(vector, vector))) || 0;
  }

  const neighbors: Neighbor[] = [];
  for (const id of [...similarities.keys()].sort((left, right) => similarities[right] - similarities[left])) {
    if (neighbors.length >= limit) break;
    if (pieces.length === 1 && id === pieces[0]) continue;
    const candidate = await tokenizer.decode([id]);
    const isWholeWord =
      /^\p{L}[\p{L}\p{M}]*$/u.test(candidate) && (await tokenizer.ids(` ${candidate}`)).join() === String(id);
    if (isWholeWord) neighbors.push({ word: candidate, similarity: rounded(similarities[id]) });
  }
  return neighbors;
}
