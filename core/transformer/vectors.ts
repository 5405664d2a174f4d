export function dot(left: ArrayLike<number>, right: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < left.length; index++) sum += left[index] * right[index];
  return sum;
}

export function weightedSum(vectors: ArrayLike<number>[], weights: ArrayLike<number>): Float64Array {
  const total = new Float64Array(vectors[0].length);
  for (const [row, vector] of vectors.entries()) {
    for (let index = 0; index < total.length; index++) total[index] += weights[row] * vector[index];
  }
  return total;
}

/** Views of the equal rows that lie end to end in `data`. */
export function rowsOf(data: Float32Array, rows: number): Float32Array[] {
  const width = data.length / rows;
  return Array.from({ length: rows }, (_, row) => data.subarray(row * width, (row + 1) * width));
}

export function meanOf(vectors: ArrayLike<number>[]): Float32Array {
  return new Float32Array(
    weightedSum(
      vectors,
      vectors.map(() => 1 / vectors.length),
    ),
  );
}
