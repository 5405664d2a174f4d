import { z } from 'zod';
import { InputError } from '../errors.js';

export function wholeNumber(min: number, max: number): z.ZodInt {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.int({ error }).min(min, { error }).max(max, { error });
}

/** The library's callers have no request schema in front of them, so each method checks its own options. */
export function checkOptions(schema: z.ZodObject, options: unknown, ...parents: string[]): void {
  const issue = schema.safeParse(options).error?.issues[0];
  if (!issue) return;
  const isUnknown = issue.code === 'unrecognized_keys';
  const field = [...parents, ...(isUnknown ? issue.keys.slice(0, 1) : issue.path)].join('.');
  if (isUnknown) {
    const known = Object.keys(schema.shape).join(', ') || 'none';
    throw new InputError(`${field} is not an option. ${parents.join('.')} takes ${known}.`, field);
  }
  const cause = issue.path.length > 0 ? issue.message : 'must be an object of options';
  throw new InputError(`${field} ${cause}.`, field);
}
