import { InputError, LimitError } from './errors.js';

export const MAX_TEXT_BYTES = 100 * 1024;

export function checkText(text: unknown, field: string): void {
  if (typeof text !== 'string') throw new InputError(`${field} must be a string.`, field);
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_TEXT_BYTES) {
    throw new LimitError(`${field} is ${bytes} bytes in UTF-8; the limit is ${MAX_TEXT_BYTES} bytes.`, field);
  }
}

export function textField(index: number, texts: number): string {
  return texts > 1 ? `texts[${index}]` : 'text';
}

export function checkTexts(texts: string[]): void {
  if (!Array.isArray(texts)) throw new InputError('texts must be an array of strings.', 'texts');
  for (const [index, text] of texts.entries()) checkText(text, textField(index, texts.length));
}
