import { isNumericColumn } from '../trainer/evaluation/figures.js';
import { printable } from './terminal.js';

export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, ' ').trim());
}

export function excerpt(text: string, length = 60): string {
  const line = oneLine(text.slice(0, length * 4));
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}

/** Aligned columns under a header: numbers to the right, words to the left. */
export function table(header: string[], body: (string | number)[][]): string {
  const cells = body.map((row) => row.map((cell) => oneLine(String(cell))));
  const rows = [header.map(oneLine), ...cells];
  const widths = header.map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const isNumeric = header.map((_, column) => isNumericColumn(cells, column));
  const pad = (cell: string, column: number): string =>
    isNumeric[column] ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** The parts that are present, with an empty line between them. */
export function sections(parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
