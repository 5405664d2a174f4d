import { setImmediate, setTimeout } from 'node:timers/promises';

const SLICE_MS = 1;
/** A turn of the event loop that is over this soon had no other work in it. */
const IDLE_TURN_MS = 0.05;
/** On a busy thread, other requests get up to this many times a long job's own time. */
const COURTESY = 8;
/** No timer is shorter. */
const SHORTEST_REST_MS = 1;

/**
 * Gives a long loop a `pause` to await, which lets other requests in whenever a slice of time is used up. One
 * turn would not do: a quick request needs several, and each would wait behind a whole slice.
 */
export function pacer(signal?: AbortSignal): () => Promise<void> | undefined {
  let since = performance.now();
  let owed = 0;
  const giveWay = async (): Promise<void> => {
    const paused = performance.now();
    const until = paused + COURTESY * (paused - since);
    let before: number;
    let now = paused;
    do {
      before = now;
      await setImmediate();
      now = performance.now();
    } while (now - before > IDLE_TURN_MS && now < until);
    // Those requests need as much time again on other threads, which may have no core but this one.
    owed += Math.max(0, Math.min(before - paused, until - now));
    if (owed >= SHORTEST_REST_MS) {
      await setTimeout(owed);
      owed = 0;
    }
    since = performance.now();
    signal?.throwIfAborted();
  };
  return () => (performance.now() - since > SLICE_MS ? giveWay() : undefined);
}
