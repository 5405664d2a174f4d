import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 1;
/** A turn of the event loop that is over this soon had no other work in it. */
const IDLE_TURN_MS = 0.05;
/** On a busy thread, other requests get this many times a long job's own time. */
const COURTESY = 8;

/**
 * Gives a long loop a `pause` to await, which lets other requests in whenever a slice of time is used up. One
 * turn would not do: a quick request needs several, and each would wait behind a whole slice.
 */
export function pacer(signal?: AbortSignal): () => Promise<void> | undefined {
  let since = performance.now();
  const giveWay = async (): Promise<void> => {
    const until = since + (1 + COURTESY) * (performance.now() - since);
    let before: number;
    do {
      before = performance.now();
      await setImmediate();
      since = performance.now();
    } while (since - before > IDLE_TURN_MS && since < until);
    signal?.throwIfAborted();
  };
  return () => (performance.now() - since > SLICE_MS ? giveWay() : undefined);
}
