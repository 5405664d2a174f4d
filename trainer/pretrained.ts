import { stat } from 'node:fs/promises';
import * as tf from '@tensorflow/tfjs';
import { EigenvalueDecomposition } from 'ml-matrix';
import type { Runtime } from '../core/contracts.js';
import { InputError } from '../core/errors.js';
import type { Parameters } from './parameters.js';
import { readVectorFile, type PretrainedVectors } from './vector-file.js';

/** The spread of each number in the table: near what training from scratch reaches. */
const SPREAD = 0.15;
const WORDS_FOR_AXES = 20_000;

async function fromEncoder(folder: string, words: string[], runtime: Runtime): Promise<PretrainedVectors> {
  const { wordVectors } = await import('../core/transformer/word-vectors.js');
  return { ...(await wordVectors(folder, words, runtime)), found: [...words.keys()] };
}

/** Starts the known words from a Hugging Face encoder's export, or from a GloVe or fastText text file. */
export async function startFromPretrained(
  source: string,
  vocabulary: string[],
  { table, layout }: Parameters,
  runtime: Runtime,
): Promise<void> {
  const words = vocabulary.slice(1);
  const isFolder = (await stat(source)).isDirectory();
  const { dimensions, found, vectors } = await (isFolder
    ? fromEncoder(source, words, runtime)
    : readVectorFile(source, words));
  if (found.length < 2)
    throw new InputError(`${source} has no vectors for the words of the data.`, 'embeddings');

  const kept = Math.min(dimensions, layout.dimensions);
  const reduced = principalComponents(vectors, dimensions, kept);
  found.forEach((word, index) =>
    table.set(reduced.subarray(index * kept, (index + 1) * kept), (word + 1) * layout.dimensions),
  );
}

function principalComponents(vectors: Float32Array, dimensions: number, kept: number): Float32Array {
  const reduced = tf.tidy(() => {
    const all = tf.tensor2d(vectors, [vectors.length / dimensions, dimensions]);
    const frequent = Math.min(WORDS_FOR_AXES, all.shape[0]);
    const centred = all.sub(all.slice(0, frequent).mean(0));
    const sample = centred.slice(0, frequent);
    const covariance = tf.matMul(sample.transpose(), sample).arraySync() as number[][];
    // Eigenvalues come in rising order.
    const { eigenvectorMatrix } = new EigenvalueDecomposition(covariance, { assumeSymmetric: true });
    const axes = eigenvectorMatrix.to2DArray().map((row) => row.slice(-kept));
    const projected = tf.matMul(centred, tf.tensor2d(axes));
    return projected.mul(tf.div(SPREAD, projected.square().mean().sqrt().add(1e-12)));
  });
  const values = reduced.dataSync<'float32'>();
  reduced.dispose();
  return values;
}
