import { quoted, rowError } from './lines.js';
import type { Row } from './rows.js';

export function parseSpans(path: string, { text, line }: Row, cell: string): [number, number][] {
  const isSpan = (span: unknown): boolean =>
    Array.isArray(span) &&
    span.length === 2 &&
    span.every((offset) => Number.isInteger(offset) && offset >= 0 && offset <= text.length) &&
    span[0] <= span[1];
  try {
    const spans = JSON.parse(cell);
    if (Array.isArray(spans) && spans.every(isSpan)) return spans;
  } catch {
    // Reported below, with the right form.
  }
  const form = `[[start, end], ...] within the text's ${text.length} characters`;
  throw rowError(path, line, `the spans ${quoted(cell)} are not a list of ranges, ${form}.`);
}
