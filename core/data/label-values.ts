const UNKNOWN = /^(|nan|#?n\/?a|null)$/i;
const YES = /^(true|yes|[ty])$/i;
const NO = /^(false|no|[fn])$/i;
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
