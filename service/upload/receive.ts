import type { FileHandle } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { InputError, LimitError } from '../../core/errors.js';
import { spool } from '../files.js';
import { STALL_MS } from '../http/exchange.js';

const MAX_FILE_BYTES = 2 ** 30;

function checkSize(bytes: number): void {
  if (bytes > MAX_FILE_BYTES)
    throw new LimitError(`The file is over the limit of ${MAX_FILE_BYTES} bytes.`, 'body');
}

async function* bodyOf(request: IncomingMessage): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  // The connection must outlive a failure here, to carry the answer.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    checkSize((bytes += chunk.length));
    yield chunk;
  }
  if (bytes === 0) throw new InputError('The body is empty. Send the model file as the raw body.', 'body');
}

/** Streams a request's body to a temporary file, which the caller closes. */
export async function receiveFile(request: IncomingMessage): Promise<FileHandle> {
  checkSize(Number(request.headers['content-length'] ?? 0));
  const { socket } = request;
  socket.setTimeout(STALL_MS);
  try {
    return await spool(bodyOf(request));
  } finally {
    socket.setTimeout(0);
    // Many clients read no answer until they have sent everything.
    request.resume();
  }
}
