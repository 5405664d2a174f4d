import { isBlank, parseBlock, type CsvRecord, type Dialect } from './csv.js';
import type { Block } from './lines.js';
import { textColumns } from './names.js';

export interface Header {
  line: number;
  columns: string[];
  dialect: Dialect;
  /** The next few rows. */
  sample: CsvRecord[];
}

const DELIMITERS = [',', ';', '\t', '|'];
/** For a table of one column, whose commas are all text. */
const NO_DELIMITER = '\u001f';
const MAX_TITLE_LINES = 30;
export const SAMPLE_LINES = 60;

/** The first line that names a text column and fits the rows below it; failing that, the first that fits. */
export function findHeader(block: Block, textColumn?: string): Header | undefined {
  const candidates: Header[] = [];
  for (let index = 0; index < Math.min(block.lines.length, MAX_TITLE_LINES); index++) {
    const header = headerAt(block, index);
    if (!header) continue;
    if (textColumns(header.columns, textColumn).length > 0 && fits(header)) return header;
    candidates.push(header);
  }
  return (
    candidates.find(({ columns }) => textColumns(columns, textColumn).length > 0) ??
    candidates.find(fits) ??
    candidates[0]
  );
}

/** Whether lines that may be plain texts are a table. "Like, comment, subscribe" is no header. */
export function isEvidentTable({ line, columns, dialect, sample }: Header, block: Block): boolean {
  const isFirst = block.lines.slice(0, line - block.first).every((above) => above.trim() === '');
  if (columns.length === 1) return isFirst && sample.length > 0 && /^(comment_)?text$/i.test(columns[0]);
  const full = sample.filter(({ cells }) => cells.length === columns.length).length;
  const hasRows = full > 0 && full >= sample.length / 2;
  const isTerse = !dialect.padded && columns.every((name) => /^([\p{L}_][\p{L}\p{N}_.-]*)?$/u.test(name));
  if (textColumns(columns).length === 0) return isFirst && isTerse && hasRows;
  // Prose has a space after its commas too, so such a header needs more rows before lines above it are skipped.
  const mayBeProse =
    columns.some((name) => /[!?]|\.$/.test(name)) || (dialect.padded && !isFirst && full < 3);
  return (isFirst && isTerse) || (hasRows && !mayBeProse);
}

function headerAt({ lines, first }: Block, index: number): Header | undefined {
  const line = first + index;
  const [widest] = [NO_DELIMITER, ...DELIMITERS]
    .map((delimiter) => {
      const dialect = { delimiter, padded: lines[index].includes(`${delimiter} `) };
      const [record] = parseBlock({ lines: [lines[index]], first: line }, dialect).records;
      return { dialect, columns: record?.cells.map((cell) => cell.trim()) ?? [] };
    })
    .sort((a, b) => b.columns.length - a.columns.length);
  // Rows of data hold numbers, and headers mostly do not.
  const names = widest.columns.filter(Boolean);
  if (names.filter((name) => /^[\d.,]+$/.test(name)).length >= names.length / 2) return undefined;
  const below = { lines: lines.slice(index + 1, index + 1 + SAMPLE_LINES), first: line + 1 };
  const sample = parseBlock(below, widest.dialect).records.filter((record) => !isBlank(record));
  return { line, ...widest, sample };
}

/** A title such as "Comments" is narrower than the table below it. */
function fits({ columns, sample }: Header): boolean {
  const width = columns.findLastIndex(Boolean) + 1;
  if (columns.length === 1) return !sample.slice(0, 5).some(({ cells }) => isWiderHeader(cells[0]));
  const wider = sample.filter(({ cells }) => cells.findLastIndex((cell) => cell.trim()) >= width);
  return wider.length <= sample.length / 2;
}

function isWiderHeader(line: string): boolean {
  const names = line.split(/[,;\t|]/);
  return (
    names.length > 1 &&
    names.every((name) => /^\s*[\p{L}"]|^\s*$/u.test(name)) &&
    textColumns(names).length > 0
  );
}
