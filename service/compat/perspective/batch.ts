import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Request, Response } from 'express';
import { failureOf, ServiceError } from '../../errors.js';
import type { Call } from './call.js';
import { errorBody } from './errors.js';
import { checkKey, keysIn, METHODS, type Keys } from './methods.js';
import { readMessage, readParts, replyPart, type Part } from './multipart.js';

/** A batch runs a slice at a time, so that it neither fills the queue nor holds all of its answers in memory. */
const SLICE = { calls: 64, characters: 32_768 };

function* slicesOf(parts: Part[]): Generator<Part[]> {
  let slice: Part[] = [];
  let characters = 0;
  for (const part of parts) {
    slice.push(part);
    characters += part.request.length;
    if (slice.length < SLICE.calls && characters < SLICE.characters) continue;
    yield slice;
    [slice, characters] = [[], 0];
  }
  yield slice;
}

function runPart(part: Part, outerKeys: Keys, call: Call): Promise<object> {
  const { firstLine, header, body } = readMessage(part.request);
  const [verb, url = ''] = firstLine.split(' ', 2);
  checkKey(call.context, [...keysIn({ url, header }), ...outerKeys]);
  // The caller's path may start with its proxy's prefix.
  const method = METHODS.find(({ path }) => url.split('?', 1)[0].endsWith(path));
  if (verb === 'POST' && method) return method.run({ ...call, body });
  throw new ServiceError(404, `A batch takes POST ${METHODS.map(({ path }) => path).join(' and ')}.`);
}

/** Each call has its own key check and its own status. All use one version of the model. */
export async function answerBatch(request: Request, response: Response, call: Call): Promise<void> {
  const parts = readParts(request.get('content-type') ?? '', call.body);
  const outerKeys = keysIn(request);
  const boundary = `batch_${randomUUID()}`;
  // Every call listens for the client's leaving.
  setMaxListeners(0, call.signal);

  async function answer(part: Part): Promise<string> {
    try {
      return replyPart(boundary, part, 200, await runPart(part, outerKeys, call));
    } catch (error) {
      const failure = failureOf(error);
      if (failure.status >= 500 && !call.signal.aborted) response.locals.error = error;
      return replyPart(boundary, part, failure.status, errorBody(failure, error));
    }
  }

  response.setHeader('content-type', `multipart/mixed; boundary=${boundary}`);
  await pipeline(async function* () {
    for (const slice of slicesOf(parts)) {
      yield (await Promise.all(slice.map(answer))).join('');
      // Refused calls wait for nothing, and would keep other requests from their turn.
      await nextTurn();
    }
    yield `--${boundary}--\r\n`;
  }, response);
}
