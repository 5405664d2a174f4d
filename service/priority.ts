import { constants, getPriority, setPriority } from 'node:os';

const STEPS_DOWN = 8;

/**
 * Lowers the calling thread, and the threads that it starts, so that slow work leaves a busy machine to quick
 * requests. Only Linux has a priority for each thread.
 */
export function giveWay(): void {
  if (process.platform !== 'linux') return;
  setPriority(Math.min(getPriority() + STEPS_DOWN, constants.priority.PRIORITY_LOW));
}
