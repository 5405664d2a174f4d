import { InputError } from '../errors.js';
import { checkText } from '../limits.js';
import { isBlank, readRecords, type CsvRecord } from './csv.js';
import { findHeader, isEvidentTable, type Header } from './header.js';
import { isJsonObject, parseJsonLine } from './json-lines.js';
import { nameOf, prepend, readBlocks, rowError, withoutLineEnd, type Block } from './lines.js';
import { findTextColumn, listed, sameName } from './names.js';

export const FORMATS = ['csv', 'jsonl', 'lines'] as const;
export type Format = (typeof FORMATS)[number];

export interface TableOptions {
  textColumn?: string;
  /** Default: told from the file's extension and first lines. */
  format?: Format;
  /** Told of each run of bytes as it is read, before any unzipping. */
  onBytes?: (count: number) => void;
}

export interface Row extends CsvRecord {
  text: string;
}

export interface Table {
  format: Format;
  /** In JSON Lines this grows as keys appear, and a row has no cell for a key that it lacks. */
  columns: string[];
  textIndex: number;
  /** Rows as they arrive, without the empty ones. */
  batches: AsyncIterable<Row[]>;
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
    return layOut(path, start, rest, options);
  } catch (error) {
    await rest.return(undefined);
    throw error;
  }
}

/** Refuses, by its line, a text that no model would take. */
export function checkRow(path: string, row: Row): Row {
  checkText(row.text, `${nameOf(path)}, line ${row.line}: the text`);
  return row;
}

async function firstWithText(blocks: AsyncIterator<Block>): Promise<Block> {
  for (let next = await blocks.next(); !next.done; next = await blocks.next()) {
    if (next.value.lines.some((line) => line.trim())) return next.value;
  }
  return { lines: [], first: 1 };
}

function layOut(path: string, start: Block, rest: AsyncIterable<Block>, options: TableOptions): Table {
  const { textColumn } = options;
  const format = options.format ?? formatOfName(path);
  const firstIndex = start.lines.findIndex((line) => line.trim());
  if (firstIndex < 0 || format === 'lines') return plainLines(prepend(start, rest));

  if (format === 'jsonl' || (!options.format && isJsonObject(start.lines[firstIndex]))) {
    const columns = parseJsonLine(path, start.first + firstIndex, start.lines[firstIndex]).map(
      ([key]) => key,
    );
    return jsonLines(path, prepend(start, rest), columns, textIndexOf(path, columns, textColumn));
  }

  const header = findHeader(start, textColumn);
  const isTable = format === 'csv' || textColumn !== undefined || (header && isEvidentTable(header, start));
  if (!isTable) return plainLines(prepend(start, rest));
  if (!header) {
    throw new InputError(
      `${nameOf(path)} has no header row. Add one that names the columns, such as "text,label".`,
    );
  }
  const body = { lines: start.lines.slice(header.line - start.first + 1), first: header.line + 1 };
  return csv(path, prepend(body, rest), header, textIndexOf(path, header.columns, textColumn));
}

function formatOfName(path: string): Format | undefined {
  if (/\.[ct]sv(\.gz)?$/i.test(path)) return 'csv';
  return /\.(jsonl?|ndjson)(\.gz)?$/i.test(path) ? 'jsonl' : undefined;
}

function textIndexOf(path: string, columns: string[], asked?: string): number {
  const index = findTextColumn(columns, asked);
  if (index >= 0 && columns.filter((name) => sameName(name, columns[index])).length === 1) return index;
  const cause =
    index >= 0
      ? `has two columns named "${columns[index]}". Rename one`
      : `has no ${asked ? `column "${asked}"` : 'text column'}. Choose one with --text-column`;
  throw new InputError(`${nameOf(path)} ${cause}. Its columns are: ${listed(columns)}.`, 'textColumn');
}

/** Maps each batch to rows. The good rows before a bad one are still given. */
async function* rowsOf<T>(
  batches: AsyncIterable<T[]>,
  toRow: (item: T) => Row | undefined,
): Table['batches'] {
  for await (const items of batches) {
    const rows: Row[] = [];
    try {
      for (const item of items) {
        const row = toRow(item);
        if (row) rows.push(row);
      }
    } finally {
      if (rows.length > 0) yield rows;
    }
  }
}

async function* filledLines(
  blocks: AsyncIterable<Block>,
): AsyncGenerator<{ line: number; source: string }[]> {
  for await (const { lines, first } of blocks) {
    const numbered = lines.map((line, index) => ({ line: first + index, source: withoutLineEnd(line) }));
    yield numbered.filter(({ source }) => source.trim());
  }
}

function plainLines(blocks: AsyncIterable<Block>): Table {
  const batches = rowsOf(filledLines(blocks), ({ line, source }) => ({
    line,
    text: source,
    cells: [source],
  }));
  return { format: 'lines', columns: ['text'], textIndex: 0, batches };
}

function jsonLines(path: string, blocks: AsyncIterable<Block>, columns: string[], textIndex: number): Table {
  const indexes = new Map(columns.map((name, index) => [name, index]));
  const batches = rowsOf(filledLines(blocks), ({ line, source }) => {
    const cells: string[] = [];
    for (const [key, cell] of parseJsonLine(path, line, source)) {
      if (!indexes.has(key)) {
        const index = columns.findIndex((name) => name.toLowerCase() === key.toLowerCase());
        indexes.set(key, index >= 0 ? index : columns.push(key) - 1);
      }
      cells[indexes.get(key)!] = cell;
    }
    if (cells[textIndex] === undefined)
      throw rowError(path, line, `the object has no "${columns[textIndex]}".`);
    return { line, text: cells[textIndex], cells };
  });
  return { format: 'jsonl', columns, textIndex, batches };
}

function csv(path: string, blocks: AsyncIterable<Block>, header: Header, textIndex: number): Table {
  const columns = header.columns.slice(0, header.columns.findLastIndex(Boolean) + 1);
  const batches = rowsOf(readRecords(path, blocks, header.dialect), (record) => {
    if (isBlank(record)) return undefined;
    const { line, cells } = record;
    if (cells.length !== columns.length) {
      if (cells.length < columns.length || !isBlank({ line, cells: cells.slice(columns.length) })) {
        const counts = `the header names ${columns.length} columns, and this row has ${cells.length}.`;
        throw rowError(
          path,
          line,
          `${counts} Put quotes around a cell that holds a separator or a line break.`,
        );
      }
      cells.length = columns.length;
    }
    return { line, text: cells[textIndex], cells };
  });
  return { format: 'csv', columns, textIndex, batches };
}
