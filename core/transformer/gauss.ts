/** The Legendre polynomial of some degree, and its derivative. */
function legendre(degree: number, x: number): { value: number; slope: number } {
  let [previous, value] = [1, x];
  for (let order = 2; order <= degree; order++) {
    [previous, value] = [value, ((2 * order - 1) * x * value - (order - 1) * previous) / order];
  }
  return { value, slope: (degree * (x * value - previous)) / (x * x - 1) };
}

const NEWTON_STEPS = 6;

/** The Gauss-Legendre rule on [0, 1]. */
export function gaussLegendre(count: number): { at: number; weight: number }[] {
  return Array.from({ length: count }, (_, index) => {
    let root = Math.cos((Math.PI * (index + 0.75)) / (count + 0.5));
    for (let step = 0; step < NEWTON_STEPS; step++) {
      const { value, slope } = legendre(count, root);
      root -= value / slope;
    }
    return { at: (1 - root) / 2, weight: 1 / ((1 - root * root) * legendre(count, root).slope ** 2) };
  });
}
