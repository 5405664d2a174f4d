import type { Runtime } from '../contracts.js';
import { InputError, messageOf } from '../errors.js';
import type { Onnx } from '../onnx/proto.js';
import { createSession, Tensor } from '../onnx/session.js';
import type { CnnPassage, Reader } from './reader.js';

const TOLERANCE = 1e-3;

/** Scores a passage with the graph in the model file, as a program with stock ONNX Runtime would. */
export async function scoreWithFileGraph(
  proto: Onnx.IModelProto,
  reader: Reader,
  { tokens }: CnnPassage,
  runtime: Runtime,
): Promise<Float32Array> {
  const words = tokens.map((token) => reader.rowsOf(token));
  const shape = [1, Math.max(1, words.length), Math.max(1, ...words.map((rows) => rows.length))];
  const rows = new Int32Array(shape[1] * shape[2]);
  words.forEach((pieces, index) => rows.set(pieces, index * shape[2]));
  const session = await createSession(proto, runtime);
  try {
    return (await session.run({ rows: new Tensor(rows, shape) })).scores.data as Float32Array;
  } finally {
    await session.release();
  }
}

/** Serving builds faster graphs from the file's weights. This holds the file's own graph to them. */
export async function checkAgreement(fromFile: Promise<Float32Array>, served: Float64Array): Promise<void> {
  const scores = await fromFile.catch((error: unknown) => {
    throw new InputError(`The model file's graph does not run: ${messageOf(error)}`);
  });
  if (!served.every((score, label) => Math.abs(score - scores[label]) < TOLERANCE)) {
    throw new InputError(
      `The model file's graph gives ${scores.join(', ')}, but its weights give ${served.join(', ')}.`,
    );
  }
}
