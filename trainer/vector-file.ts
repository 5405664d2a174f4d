import { readBlocks, rowError } from '../core/data/lines.js';
import { normalize } from '../core/text/spelling.js';

/** Vectors for some of the words asked for. */
export interface PretrainedVectors {
  dimensions: number;
  /** The index of each vector's word, in rising order. */
  found: number[];
  vectors: Float32Array;
}

const COUNTS_HEADER = /^\d+ \d+$/;

/** Reads GloVe's and fastText's text form: a word and its numbers on each line. A word's first line wins. */
export async function readVectorFile(path: string, words: string[]): Promise<PretrainedVectors> {
  const wanted = new Map(words.map((word, index) => [word, index]));
  const byWord = new Map<number, number[]>();
  let dimensions = 0;
  for await (const { lines, first } of readBlocks(path)) {
    for (const [offset, source] of lines.entries()) {
      const line = source.trim();
      if (!line || (dimensions === 0 && COUNTS_HEADER.test(line))) continue;
      dimensions ||= line.split(/\s+/).length - 1;
      const index = wanted.get(normalize(line.split(/\s/, 1)[0]));
      if (index === undefined || byWord.has(index)) continue;
      const fields = line.split(/\s+/).slice(1);
      const vector = fields.map(Number);
      // GloVe has a few entries of several words, such as "at name@domain.com".
      if (fields.length > dimensions && Number.isNaN(vector[0])) continue;
      if (vector.length !== dimensions || dimensions === 0 || !vector.every(Number.isFinite)) {
        throw rowError(path, first + offset, `expected a word and ${dimensions || 'its'} numbers.`);
      }
      byWord.set(index, vector);
    }
  }
  const found = [...byWord.keys()].sort((a, b) => a - b);
  const vectors = new Float32Array(found.length * dimensions);
  found.forEach((word, row) => vectors.set(byWord.get(word)!, row * dimensions));
  return { dimensions, found, vectors };
}
