import type { Network } from '../../core/contracts.js';
import type { Job } from './protocol.js';

/**
 * Jobs wait in lanes by their cost, and a worker serves all lanes at once, so that a job only ever waits
 * behind its like. `requests` and `characters` bound a lane, for each unit of the `--queue` option.
 */
export const LANES = {
  // The second slot lets a worker start its next batch without waiting for the main thread.
  quick: { slots: 2, requests: 1, characters: 2048 },
  bulk: { slots: 1, requests: 1 / 4, characters: 16384 },
  sampling: { slots: 1, requests: 1 / 8, characters: 4096 },
};

export type Lane = keyof typeof LANES;

/** The text that a model gets through in a few milliseconds (light), or in a fraction of a second (heavy). */
export const BATCH_CHARACTERS: Record<Network['cost'], number> = { light: 32768, heavy: 2048 };

/** Even an empty text has a cost. */
const TEXT_OVERHEAD = 32;

/** Workers keep a policy's terms ready, so they count for less than text. */
const TERMS_SHARE = 1 / 8;

export function sizeOf({ texts, task }: Job): number {
  const terms = task.op === 'moderate' ? (task.rules.terms?.length ?? 0) * TERMS_SHARE : 0;
  return texts.reduce((total, text) => total + text.length + TEXT_OVERHEAD, Math.ceil(terms));
}

export function laneOf({ task }: Job, size: number, cost: Network['cost']): Lane {
  const methods = task.op === 'explain' ? (task.options.methods ?? []) : [];
  if (methods.includes('lime') || methods.includes('counterfactual')) return 'sampling';
  if (size > BATCH_CHARACTERS[cost] || task.op === 'neighbors') return 'bulk';
  return cost === 'heavy' && task.op !== 'predict' ? 'bulk' : 'quick';
}
