import { InputError, LimitError } from './errors.js';

export const MAX_TEXT_BYTES = 100 * 1024;

export function checkText(text: unknown, field: string): void {
  if (typeof text !== 'string') throw new InputError(`${field} must be a string.`, field);
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_TEXT_BYTES) {
    throw new LimitError(`${field} is ${bytes} bytes in UTF-8; the limit is ${MAX_TEXT_BYTES} bytes.`, field);
  }
}
