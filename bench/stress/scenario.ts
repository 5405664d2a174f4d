import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { decodeCnn } from '../../core/cnn/file.js';
import { decodeModelFile } from '../../core/model-file.js';
import { onnx } from '../../core/onnx/proto.js';
import { Random } from '../../core/random.js';
import { modelPath } from '../../core/shipped.js';
import { ADMIN_TOKEN, type TestServer } from '../../test/support/server.js';
import type { Call } from './traffic.js';

export const MODEL = '/v1/models/toxicity';
const WORDS_PER_COMMENT = 50;

export interface Run {
  server: TestServer;
  /** How long the mixed load lasts. */
  seconds: number;
  /** Prints a verdict with the figures behind it. */
  check(claim: string, holds: boolean, figures: unknown): void;
}

export type Scenario = (run: Run) => Promise<void>;

const shipped = await readFile(modelPath('toxicity'));
const { vocabulary } = decodeCnn(decodeModelFile(shipped)).reader.settings;
const random = new Random(1);

/** Mostly common words, and about one in ten from the long tail, as in real text. */
function comment(): string {
  const length = 1 + random.below(2 * WORDS_PER_COMMENT);
  return Array.from({ length }, () => vocabulary[Math.floor(vocabulary.length ** (random.next() ** 2))]).join(
    ' ',
  );
}

/** The bodies are made beforehand, to leave the machine to the server. */
function callWith(path: string, count: number, options: object = {}): Call {
  const bodies = Array.from({ length: Math.ceil(8000 / count) }, () =>
    JSON.stringify({ texts: Array.from({ length: count }, comment), ...options }),
  );
  return { path, body: () => random.pick(bodies) };
}

export const calls = {
  predict: callWith(`${MODEL}/predict`, 1),
  explain: callWith(`${MODEL}/explain`, 32),
  lime: callWith(`${MODEL}/explain`, 1, { methods: ['lime'] }),
  moderate: callWith('/v1/moderate', 1),
  health: { path: '/healthz' },
};

let versions = 0;

/** The shipped model, as a version that the server has not seen. Protobuf merges messages that are joined. */
function newVersion(): Uint8Array[] {
  return [shipped, onnx.ModelProto.encode({ docString: `stress ${versions++}` }).finish()];
}

/** Not through `fetch`, whose copies of the file would stall the load generator and count against the server. */
export async function upload({ url }: TestServer): Promise<number> {
  const sending = request(url + MODEL, {
    method: 'PUT',
    headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
  });
  for (const part of newVersion()) sending.write(part);
  const [response] = await once(sending.end(), 'response');
  return response.resume().statusCode;
}

export async function megabytesOf(server: TestServer): Promise<number> {
  return Math.round((await server.metric('process_resident_memory_bytes')) / 2 ** 20);
}
