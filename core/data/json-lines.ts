import { messageOf } from '../errors.js';
import { ARRAY_TO_LINES, quoted, rowError } from './lines.js';

export function isJsonObject(line: string): boolean {
  try {
    return line.trimStart().startsWith('{') && Boolean(JSON.parse(line));
  } catch {
    return false;
  }
}

/** A line's fields, as the cells that a CSV export would hold. A bare string is a text. */
export function parseJsonLine(path: string, line: number, source: string): [string, string][] {
  let value: unknown;
  try {
    value = JSON.parse(source);
  } catch (error) {
    const cause = `${quoted(source.trim())} is not JSON (${messageOf(error).slice(0, 80)}).`;
    throw rowError(path, line, `${cause} JSON Lines has one whole object on each line. ${ARRAY_TO_LINES}`);
  }
  if (typeof value === 'string') return [['text', value]];
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    const found = Array.isArray(value) ? 'an array' : String(value);
    throw rowError(path, line, `expected one JSON object on each line, and found ${found}.`);
  }
  return Object.entries(value).map(([key, field]) => [key, cellOf(field, key, source)]);
}

function cellOf(field: unknown, key: string, source: string): string {
  if (typeof field === 'string') return field;
  if (Number.isInteger(field) && !Number.isSafeInteger(field)) {
    // A 64-bit id loses digits as a number, so take them from the line.
    const after = source.split(JSON.stringify(key)).slice(1);
    const digits = after
      .map((rest) => /^\s*:\s*(-?\d+)/.exec(rest)?.[1])
      .find((found) => Number(found) === field);
    if (digits) return digits;
  }
  return field === null ? '' : JSON.stringify(field);
}
