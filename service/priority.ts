import { existsSync, readdirSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';

const STEPS_DOWN = 8;
/** Only Linux has a priority for each thread. */
const IS_LINUX = process.platform === 'linux';
const THREADS = '/proc/self/task';

/**
 * Lowers a thread, and the threads that it then starts, so that slow work leaves a busy machine to quick requests.
 *
 * @param id of a thread or a new process. By default, the calling thread.
 */
export function giveWay(id = 0): void {
  if (!IS_LINUX) return;
  try {
    setPriority(id, Math.min(getPriority() + STEPS_DOWN, constants.priority.PRIORITY_LOW));
  } catch {
    // The thread has ended, or a sandbox forbids it. Only speed is at stake.
  }
}

/** Before any worker starts, these are Node's own threads, which compile, collect garbage and write files. */
export function otherThreads(): number[] {
  const ids = existsSync(THREADS) ? readdirSync(THREADS).map(Number) : [];
  return ids.filter((id) => id !== process.pid);
}
