import { sameName } from './names.js';

const UNKNOWN = /^(|nan|#?n\/?a|null)$/i;
// Spreadsheets write true and false in their user's language.
const YES = /^(true|yes|[ty]|wahr|ja|vrai|oui|verdadero|s[iíì]|vero|verdadeiro|sim|waar)$/i;
const NO = /^(false|no|[fn]|falsch|nein|faux|non|falso|não|onwaar|nee)$/i;
const TICK = /^[x×✓✔✗✘☑✅]\ufe0f?$/i;
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;

/** A cell as a number, in any range. NaN is an unknown label, and `undefined` a cell that is no number. */
export function numberOf(cell: string): number | undefined {
  if (cell === '0') return 0;
  if (cell === '1') return 1;
  const value = cell.normalize('NFKC').trim();
  if (UNKNOWN.test(value)) return NaN;
  if (YES.test(value)) return 1;
  if (NO.test(value)) return 0;
  const digits = value.replace(/ ?%$/, '');
  return NUMBER.test(digits) ? Number(digits.replace(',', '.')) / (digits === value ? 1 : 100) : undefined;
}

export function isTarget(value: number | undefined): value is number {
  return value !== undefined && !(value < 0 || value > 1);
}

/** A column of ticks and blanks as ones and zeros. Any other column stays as it is. */
export function withTicksRead(cells: string[]): string[] {
  const isTicked =
    cells.every((cell) => !cell.trim() || TICK.test(cell.trim())) && cells.some((cell) => cell.trim());
  return isTicked ? cells.map((cell) => (cell.trim() ? '1' : '0')) : cells;
}

/** 1 for the cells that hold one of the values, and 0 for the others. The value 0 turns soft labels round too. */
export function targetsWhere(cells: string[], values: string[]): number[] {
  const numbers = values.map(numberOf);
  function targetOf(cell: string): number {
    const number = numberOf(cell);
    if (number === undefined) return Number(values.some((value) => sameName(value, cell)));
    if (Number.isNaN(number)) return NaN;
    if (numbers.includes(number)) return 1;
    return numbers.includes(0) && isTarget(number) ? 1 - number : 0;
  }
  const byCell = new Map([...new Set(cells)].map((cell) => [cell, targetOf(cell)]));
  // Where only the positive rows are marked, the empty ones are the negative ones.
  const isMarksOnly = [...byCell.values()].every((target) => target === 1 || Number.isNaN(target));
  return cells.map((cell) => (isMarksOnly ? byCell.get(cell) || 0 : byCell.get(cell)!));
}

/** `whole` numbers are counts or class ids. */
export type Kind = 'empty' | 'targets' | 'whole' | 'names' | 'other';

/** What a column holds. A few bad cells do not change its kind: they are errors, reported by line. */
export function kindOf(cells: string[]): Kind {
  let [targets, whole, fractions, names] = [0, 0, 0, 0];
  for (const cell of cells) {
    const value = numberOf(cell);
    if (value === undefined) names++;
    else if (isTarget(value)) targets += Number.isNaN(value) ? 0 : 1;
    else if (Number.isInteger(value)) whole++;
    else fractions++;
  }
  const numbers = targets + whole + fractions;
  if (numbers + names === 0) return 'empty';
  if (names > numbers) return 'names';
  if (targets > 0 && whole + fractions <= Math.max(1, numbers / 100)) return 'targets';
  return fractions === 0 ? 'whole' : 'other';
}
