import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 2;

/** Gives a long loop a `pause` to await, which lets other requests in whenever a slice of time is used up. */
export function pacer(signal?: AbortSignal): () => Promise<void> | undefined {
  let since = performance.now();
  const yieldTurn = async (): Promise<void> => {
    await setImmediate();
    signal?.throwIfAborted();
    since = performance.now();
  };
  return () => (performance.now() - since > SLICE_MS ? yieldTurn() : undefined);
}
