/** Three decimals, or a dash for a figure that has no rows behind it. */
export function fixed(value: number | undefined): string {
  return Number.isFinite(value) ? value!.toFixed(3).replace(/^-(?=0\.000)/, '') : '-';
}

export function signed(value: number): string {
  return value >= 0.0005 ? `+${fixed(value)}` : fixed(value);
}

export function percent(share: number): string {
  return Number.isFinite(share) ? `${(share * 100).toFixed(1)}%` : '-';
}

/** Such a column is aligned to the right. */
export function isNumericColumn(rows: (string | number)[][], column: number): boolean {
  return rows.every((row) => /^[-+\d.%/]*$/.test(String(row[column])));
}
