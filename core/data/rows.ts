import { checkText, MAX_TEXT_BYTES } from '../limits.js';
import { isBlank, readRecords, type CsvRecord } from './csv.js';
import type { Header } from './header.js';
import { parseJsonLine } from './json-lines.js';
import { nameOf, rowError, withoutLineEnd, type Block } from './lines.js';

export interface Row extends CsvRecord {
  text: string;
}

export interface Table {
  /** In JSON Lines this grows as keys appear, and a row has no cell for a key that it lacks. */
  columns: string[];
  textIndex: number;
  /** Rows as they arrive, without the empty ones. */
  batches: AsyncIterable<Row[]>;
}

/** A file's lines, from the first that holds a row. */
export interface Source {
  path: string;
  blocks: AsyncIterable<Block>;
}

export function plainLines({ path, blocks }: Source): Table {
  const batches = rowsOf(path, filledLines(blocks), ({ line, source }) => ({
    line,
    text: source,
    cells: [source],
  }));
  return { columns: ['text'], textIndex: 0, batches };
}

/** @param isComplete a key that is not among `columns` is an error */
export function jsonLines(
  { path, blocks }: Source,
  columns: string[],
  textIndex: number,
  isComplete = false,
): Table {
  const indexes = new Map(columns.map((name, index) => [name, index]));
  function addKey(key: string, line: number): number {
    let index = columns.findIndex((name) => name.toLowerCase() === key.toLowerCase());
    if (index < 0 && isComplete) {
      throw rowError(
        path,
        line,
        `the key "${key}" is not among the first line's. Read from a file to keep it.`,
      );
    }
    if (index < 0) index = columns.push(key) - 1;
    indexes.set(key, index);
    return index;
  }

  const batches = rowsOf(path, filledLines(blocks), ({ line, source }) => {
    const cells: string[] = [];
    for (const [key, cell] of parseJsonLine(path, line, source))
      cells[indexes.get(key) ?? addKey(key, line)] = cell;
    if (cells[textIndex] === undefined)
      throw rowError(path, line, `the object has no "${columns[textIndex]}".`);
    return { line, text: cells[textIndex], cells };
  });
  return { columns, textIndex, batches };
}

export function csv({ path, blocks }: Source, header: Header, textIndex: number): Table {
  const columns = header.columns.slice(0, header.columns.findLastIndex(Boolean) + 1);
  const batches = rowsOf(path, readRecords(path, blocks, header.dialect), (record) => {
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
  return { columns, textIndex, batches };
}

/** Maps each batch to rows. The good rows before a bad one are still given. */
async function* rowsOf<T>(
  path: string,
  batches: AsyncIterable<T[]>,
  toRow: (item: T) => Row | undefined,
): Table['batches'] {
  for await (const items of batches) {
    const rows: Row[] = [];
    try {
      for (const item of items) {
        const row = toRow(item);
        if (!row) continue;
        const mayBeTooLong = row.text.length * 3 > MAX_TEXT_BYTES;
        if (mayBeTooLong) checkText(row.text, `${nameOf(path)}, line ${row.line}: the text`);
        rows.push(row);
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
