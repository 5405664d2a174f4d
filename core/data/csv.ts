import { parse } from 'csv-parse/sync';
import { MAX_ROW_LENGTH, rowError, type Block } from './lines.js';

export interface Dialect {
  delimiter: string;
  /** A space follows each delimiter. Elsewhere, leading spaces are part of the text and of its offsets. */
  padded: boolean;
}

export interface CsvRecord {
  line: number;
  cells: string[];
}

const LINE_END = /\r\n?|\n/g;
const UNCLOSED = 'a quote opens a cell and is never closed. Write a quote inside a quoted cell as "".';

/** The finished records of a block. `rest` is a last record whose quoted cell runs past the block. */
export function parseBlock({ lines, first }: Block, dialect: Dialect): { records: CsvRecord[]; rest: Block } {
  const parsed = parse(lines.join(''), {
    delimiter: dialect.delimiter,
    ltrim: dialect.padded,
    record_delimiter: ['\n', '\r\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    // The one error left is a quote that is still open at the end, and that record becomes `rest`.
    skip_records_with_error: true,
  });
  let line = first;
  const records = parsed.map((cells) => {
    const record = { line, cells };
    line += 1;
    for (const cell of cells) line += cell.match(LINE_END)?.length ?? 0;
    return record;
  });
  return { records, rest: { lines: lines.slice(line - first), first: line } };
}

/** Parses block by block, since a stream parser holds each row back until the next one begins. */
export async function* readRecords(
  path: string,
  blocks: AsyncIterable<Block>,
  dialect: Dialect,
): AsyncGenerator<CsvRecord[]> {
  let open: Block = { lines: [], first: 1 };
  for await (const { lines, first } of blocks) {
    const block = { lines: open.lines.concat(lines), first: first - open.lines.length };
    const { records, rest } = parseBlock(block, dialect);
    const runaway = records.find((record) => hasRunawayQuote(record, block));
    yield runaway ? records.slice(0, records.indexOf(runaway)) : records;
    if (runaway) throw rowError(path, runaway.line, UNCLOSED);
    open = rest;
    if (open.lines.join('').length > MAX_ROW_LENGTH) break;
  }
  if (open.lines.join('').trim()) throw rowError(path, open.first, UNCLOSED);
}

/** Stray quotes are read as text, so one that starts a cell would swallow rows up to the next stray one. */
function hasRunawayQuote({ line, cells }: CsvRecord, { lines, first }: Block): boolean {
  return cells.some((cell) => {
    const breaks = cell.startsWith('"') && cell.match(LINE_END)?.length;
    if (!breaks) return false;
    const source = lines.slice(line - first, line - first + cells.join().split(LINE_END).length).join('');
    return !source.includes(`"${cell.replaceAll('"', '""')}"`);
  });
}

export function isBlank({ cells }: CsvRecord): boolean {
  return cells.every((cell) => cell.trim() === '');
}
