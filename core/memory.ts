import { MessageChannel } from 'node:worker_threads';

/** glibc keeps freed blocks of under 32 MB for reuse, so a server would swell with each model that it swaps. */
const ALWAYS_RETURNED_BYTES = 33 * 2 ** 20;

/** Room for a model's large arrays, which goes back to the system when it is freed. Pages never written cost nothing. */
export function returnableBuffer(bytes: number): ArrayBuffer {
  return new ArrayBuffer(Math.max(bytes, ALWAYS_RETURNED_BYTES));
}

const nowhere = new MessageChannel().port1;
nowhere.close();

/**
 * Frees arrays at once, by handing their whole buffers to a closed port. Left to the collector, they would
 * push the cache out and set off full collections.
 */
export function free(...arrays: ArrayBufferView[]): void {
  nowhere.postMessage(
    undefined,
    arrays.map(({ buffer }) => buffer as ArrayBuffer),
  );
}
