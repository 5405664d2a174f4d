/**
 * A matrix of flags, eight columns to a byte. A product with it takes one look-up for each byte, in a table
 * of the 256 sums that eight columns can make.
 */
export class PackedMasks {
  private readonly rows: number;
  /** [bytes of a row, rows] */
  private readonly bytes: Uint8Array;
  private readonly table = new Float64Array(256);

  constructor(
    masks: Uint8Array,
    private readonly columns: number,
  ) {
    const rows = (this.rows = masks.length / columns);
    const bytes = (this.bytes = new Uint8Array(Math.ceil(columns / 8) * rows));
    for (let row = 0, at = 0; row < rows; row++) {
      for (let first = 0, to = row; first < columns; first += 8, to += rows) {
        let byte = 0;
        for (let bit = 0, bits = Math.min(8, columns - first); bit < bits; bit++) byte |= masks[at++] << bit;
        bytes[to] = byte;
      }
    }
  }

  /** Writes to `result`, for each row, the sum of `values` over its set columns. */
  sumByRow(values: Float64Array, result: Float64Array): Float64Array {
    const { rows, columns, bytes, table } = this;
    result.fill(0);
    table[0] = 0;
    for (let first = 0, at = 0; first < columns; first += 8, at += rows) {
      for (let column = first, size = 1; column < Math.min(first + 8, columns); column++, size *= 2) {
        for (let byte = 0; byte < size; byte++) table[size + byte] = table[byte] + values[column];
      }
      for (let row = 0; row < rows; row++) result[row] += table[bytes[at + row]];
    }
    return result;
  }

  /** For each column, the sum of `values` over the rows where it is set. */
  sumByColumn(values: Float64Array): Float64Array {
    const { rows, columns, bytes, table } = this;
    const result = new Float64Array(columns);
    for (let first = 0, at = 0; first < columns; first += 8, at += rows) {
      table.fill(0);
      for (let row = 0; row < rows; row++) table[bytes[at + row]] += values[row];
      for (let column = Math.min(first + 8, columns) - 1; column >= first; column--) {
        const size = 1 << (column - first);
        for (let byte = 0; byte < size; byte++) {
          result[column] += table[size + byte];
          table[byte] += table[size + byte];
        }
      }
    }
    return result;
  }
}
