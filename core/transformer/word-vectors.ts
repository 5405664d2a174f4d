import type { Runtime } from '../contracts.js';
import { InputError } from '../errors.js';
import { Encoder } from './encoder.js';
import { readExport } from './export.js';
import { PieceTokenizer } from './tokenizer.js';
import { meanOf, rowsOf } from './vectors.js';

const HIDDEN_STATES = ['last_hidden_state', 'token_embeddings'];
/** Far more than any real word has, and within every encoder's window. */
const MAX_PIECES = 32;

/**
 * Runs each word alone through a Hugging Face encoder export, and averages its last hidden state, special
 * tokens included, as sentence-transformers does. The vectors lie end to end, and are not normalised.
 */
export async function wordVectors(
  dir: string,
  words: string[],
  runtime: Runtime,
): Promise<{ dimensions: number; vectors: Float32Array }> {
  const { graph, outputs, tokenizer: definition } = await readExport(dir);
  const output = HIDDEN_STATES.find((name) => outputs.includes(name));
  if (!output) {
    throw new InputError(
      `${dir} is not an encoder: its graph gives ${outputs.join(', ')}, not ${HIDDEN_STATES[0]}.`,
    );
  }

  const tokenizer = await PieceTokenizer.open(definition);
  // The empty word comes first, to give the width even when there are no others.
  const pieces = await Promise.all(['', ...words].map((word) => tokenizer.ids(word)));
  const sequences = pieces.map((ids) => tokenizer.framed(ids.slice(0, MAX_PIECES)));
  tokenizer.release();

  const encoder = await Encoder.open(graph, [output], runtime);
  try {
    const [{ length: dimensions }, ...means] = await encoder.run(
      sequences,
      output,
      undefined,
      (states, length) => meanOf(rowsOf(states, length)),
    );
    const vectors = new Float32Array(words.length * dimensions);
    for (const [index, mean] of means.entries()) vectors.set(mean, index * dimensions);
    return { dimensions, vectors };
  } finally {
    await encoder.release();
  }
}
