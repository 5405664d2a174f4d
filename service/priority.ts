import { constants, getPriority, setPriority } from 'node:os';

/** On a busy machine the thread that answers HTTP comes first, so that probes and refusals stay quick. */
const STEPS_DOWN = { light: 3, trial: 6, heavy: 9 };

/** Lowers the calling thread, and the threads that it starts. Only Linux has a priority for each thread. */
export function giveWay(work: keyof typeof STEPS_DOWN): void {
  if (process.platform !== 'linux') return;
  setPriority(Math.min(getPriority() + STEPS_DOWN[work], constants.priority.PRIORITY_LOW));
}
