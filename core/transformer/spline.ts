/** A cubic on [0, 1] is its two end values and two end slopes, in this order, times these factors. */
export function hermiteBasis(t: number): number[] {
  const rest = 1 - t;
  return [rest * rest * (1 + 2 * t), t * t * (1 + 2 * rest), t * rest * rest, -t * t * rest];
}

/** The slope at each knot of the natural cubic spline through some values. */
export function splineSlopes(knots: number[], values: number[]): number[] {
  const last = knots.length - 1;
  const inverseWidth = (gap: number): number =>
    gap < 0 || gap === last ? 0 : 1 / (knots[gap + 1] - knots[gap]);
  const pull = (gap: number): number =>
    inverseWidth(gap) && 3 * (values[gap + 1] - values[gap]) * inverseWidth(gap) ** 2;

  // The system is tridiagonal: eliminate forwards, then substitute backwards.
  const factors: number[] = [];
  const slopes: number[] = [];
  for (let knot = 0; knot <= last; knot++) {
    const [before, after] = [inverseWidth(knot - 1), inverseWidth(knot)];
    const pivot = 2 * (before + after) - before * (factors[knot - 1] ?? 0);
    factors.push(after / pivot);
    slopes.push((pull(knot - 1) + pull(knot) - before * (slopes[knot - 1] ?? 0)) / pivot);
  }
  for (let knot = last - 1; knot >= 0; knot--) slopes[knot] -= factors[knot] * slopes[knot + 1];
  return slopes;
}
