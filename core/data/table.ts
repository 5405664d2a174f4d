import { stat } from 'node:fs/promises';
import { InputError } from '../errors.js';
import { findHeader, isEvidentTable, SAMPLE_LINES } from './header.js';
import { isJsonObject, parseJsonLine } from './json-lines.js';
import { ARRAY_TO_LINES, nameOf, prepend, readBlocks, STANDARD_INPUT, type Block } from './lines.js';
import { csv, jsonLines, plainLines, type Table } from './rows.js';
import { chooseTextColumn } from './text-column.js';

export type { Row, Table } from './rows.js';

export const FORMATS = ['csv', 'jsonl', 'lines'] as const;
export type Format = (typeof FORMATS)[number];

export interface TableOptions {
  textColumn?: string;
  /** Default: told from the file's extension and first lines. */
  format?: Format;
  /** Every column must be known before the first row. A JSON Lines file is read twice for that. */
  allColumns?: boolean;
  /** Told of each run of bytes as it is read, before any unzipping. */
  onBytes?: (count: number) => void;
}

/**
 * Opens CSV, JSON Lines or plain lines, gzipped or not. The path `-` is standard input.
 * @example
 * const { batches } = await openTable('comments.csv');
 * for await (const rows of batches) console.log(rows.map(({ text }) => text));
 */
export async function openTable(path: string, options: TableOptions = {}): Promise<Table> {
  const rest = readBlocks(path, options.onBytes);
  const start = await firstWithText(rest);
  try {
    return await layOut(path, start, rest, options);
  } catch (error) {
    await rest.return(undefined);
    throw error;
  }
}

async function firstWithText(blocks: AsyncIterator<Block>): Promise<Block> {
  for (let next = await blocks.next(); !next.done; next = await blocks.next()) {
    if (next.value.lines.some((line) => line.trim())) return next.value;
  }
  return { lines: [], first: 1 };
}

/** Decides from the first lines that have arrived, so that a pipe is never kept waiting for more. */
async function layOut(
  path: string,
  start: Block,
  rest: AsyncGenerator<Block>,
  options: TableOptions,
): Promise<Table> {
  const { textColumn, allColumns } = options;
  const format = options.format ?? formatOfName(path);
  const source = { path, blocks: prepend(start, rest) };
  const firstIndex = start.lines.findIndex((line) => line.trim());
  if (firstIndex < 0 || format === 'lines') return plainLines(source);

  const top = start.lines.slice(firstIndex, firstIndex + SAMPLE_LINES);
  if ((format === 'jsonl' ? /^\s*\[/ : /^\s*\[\s*\{\s*"/).test(top.join('')))
    throw new InputError(`${nameOf(path)} is a JSON array, not one row on each line. ${ARRAY_TO_LINES}`);

  if (format === 'jsonl' || (!options.format && isJsonObject(top[0]))) {
    const fieldsOf = (line: string): Map<string, string> =>
      new Map(parseJsonLine(path, start.first + firstIndex, line.trim()));
    const keys = [...fieldsOf(top[0]).keys()];
    const sample = top
      .filter(isJsonObject)
      .map(fieldsOf)
      .map((fields) => keys.map((key) => fields.get(key) ?? ''));
    const textIndex = chooseTextColumn(path, keys, sample, textColumn);
    if (allColumns && path !== STANDARD_INPUT && (await stat(path)).isFile()) {
      const { batches } = jsonLines({ path, blocks: readBlocks(path) }, keys, textIndex);
      for await (const rows of batches) void rows;
    }
    return jsonLines(source, keys, textIndex, allColumns);
  }

  const header = findHeader(start, textColumn);
  const isTable = format === 'csv' || textColumn !== undefined || (header && isEvidentTable(header, start));
  if (!isTable) return plainLines(source);
  if (!header) {
    throw new InputError(
      `${nameOf(path)} has no header row. Add one that names the columns, such as "text,label".`,
    );
  }
  const body = { lines: start.lines.slice(header.line - start.first + 1), first: header.line + 1 };
  const sample = header.sample.map(({ cells }) => cells);
  const textIndex = chooseTextColumn(path, header.columns, sample, textColumn);
  return csv({ path, blocks: prepend(body, rest) }, header, textIndex);
}

function formatOfName(path: string): Format | undefined {
  if (/\.[ct]sv(\.gz)?$/i.test(path)) return 'csv';
  return /\.(jsonl?|ndjson)(\.gz)?$/i.test(path) ? 'jsonl' : undefined;
}
