import { stringify } from 'csv-stringify/sync';

/** A spreadsheet runs a cell that starts like this. A signed number is safe, and must stay a number. */
const FORMULA = /^(?![+-]\d+([.,]\d+)?([eE][+-]?\d+)?$)(\s*[=+\-@＝＋－＠]|[\t\r])/;

/** CSV lines in which no cell is a formula: an apostrophe goes before any that would be. */
export function toSpreadsheetCsv(rows: (string | number | undefined)[][]): string {
  return stringify(
    rows.map((cells) =>
      cells.map((cell) => (typeof cell === 'string' && FORMULA.test(cell) ? `'${cell}` : cell)),
    ),
    // Other programs split at these too.
    { quoted_match: /[;\t\r]/ },
  );
}
