import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError, LimitError, messageOf } from '../errors.js';

export const STANDARD_INPUT = '-';
/** In UTF-16 units: ten times the longest text that a model takes. */
export const MAX_ROW_LENGTH = 1 << 20;

export const ARRAY_TO_LINES = "To convert a JSON array: jq -c '.[]' array.json > rows.jsonl";

const LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;

/** Whole lines, each with its own line end. `first` is the number of the first, from 1. */
export interface Block {
  lines: string[];
  first: number;
}

export function nameOf(path: string): string {
  return path === STANDARD_INPUT ? 'standard input' : path;
}

export function rowError(path: string, line: number, cause: string): InputError {
  return new InputError(`${nameOf(path)}, line ${line}: ${cause}`);
}

/** A user's value, short enough for a message. */
export function quoted(value: string): string {
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

export function withoutLineEnd(line: string): string {
  return line.slice(0, line.endsWith('\r\n') ? -2 : /[\r\n]/.test(line.slice(-1)) ? -1 : undefined);
}

/** Puts back an item that was read ahead. A reader that leaves early still closes the source. */
export async function* prepend<T>(item: T, rest: AsyncGenerator<T>): AsyncGenerator<T> {
  try {
    yield item;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}

/** The lines of a file or of standard input, gzipped or not, as soon as each is whole. */
export async function* readBlocks(path: string, onBytes?: (count: number) => void): AsyncGenerator<Block> {
  let first = 1;
  let rest = '';
  for await (const chunk of readText(path, () => first, onBytes)) {
    const lines = (rest + chunk).match(LINE) ?? ([] as string[]);
    // A last "\r" may be half of "\r\n".
    rest = lines.at(-1)?.endsWith('\n') ? '' : (lines.pop() ?? '');
    if (lines.length > 0) yield { lines, first };
    first += lines.length;
    if (rest.length > MAX_ROW_LENGTH) {
      const cause = `the line is longer than the limit of ${MAX_ROW_LENGTH} characters. Put one row on each line. ${ARRAY_TO_LINES}`;
      throw new LimitError(rowError(path, first, cause).message);
    }
  }
  if (rest) yield { lines: [rest], first };
}

/** @param lineAt the line on which the next bytes start */
async function* readText(
  path: string,
  lineAt: () => number,
  onBytes?: (count: number) => void,
): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let bytes: Buffer = Buffer.alloc(0);
  try {
    for await (bytes of unzipped(readBytes(path, onBytes))) yield decoder.decode(bytes, { stream: true });
    bytes = Buffer.alloc(0);
    yield decoder.decode();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') {
      throw new InputError(`Cannot read ${nameOf(path)}: ${messageOf(error)}`);
    }
    const [good] = bytes.toString().split('\ufffd');
    const cause = 'this is not UTF-8 text. Save the file as UTF-8 (in a spreadsheet, "CSV UTF-8").';
    throw rowError(path, lineAt() + good.split('\n').length - 1, cause);
  }
}

async function* readBytes(path: string, onBytes?: (count: number) => void): AsyncGenerator<Buffer> {
  for await (const bytes of path === STANDARD_INPUT ? process.stdin : createReadStream(path)) {
    onBytes?.(bytes.length);
    yield bytes;
  }
}

async function* unzipped(source: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  const start = await source.next();
  if (start.done) return;
  const bytes = prepend(start.value, source);
  const isGzip = start.value[0] === 0x1f && start.value[1] === 0x8b;
  // Errors reach the reader through the last stream, so the callback has nothing to do.
  yield* isGzip ? pipeline(Readable.from(bytes), createGunzip({ chunkSize: 1 << 16 }), () => {}) : bytes;
}
