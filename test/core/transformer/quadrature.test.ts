import fc from 'fast-check';
import { sum } from '../../../core/collections.js';
import { sigmoid } from '../../../core/probability.js';
import { gaussLegendre } from '../../../core/transformer/gauss.js';
import { integrateAdaptive, integrateFixed, type Sample } from '../../../core/transformer/quadrature.js';
import { splineSlopes } from '../../../core/transformer/spline.js';

/** Each token adds a smooth step to the log-odds: [height, centre, steepness]. */
function pathOf(tokens: number[][]): Sample {
  return async (positions) =>
    positions.map((at) => {
      const gates = tokens.map(([, centre, steepness]) => sigmoid(steepness * (at - centre)));
      return {
        at,
        logOdds: -3 + sum(tokens.map(([height], index) => height * gates[index])),
        slopes: Float64Array.from(
          tokens,
          ([height, , steepness], index) => height * steepness * gates[index] * (1 - gates[index]),
        ),
      };
    });
}

async function errorOf(path: Sample, weights: Float64Array) {
  const [start, end] = await path([0, 1]);
  return Math.abs(sum(weights) - (sigmoid(end.logOdds) - sigmoid(start.logOdds)));
}

test.each([1, 2, 7, 50, 1024])(
  '%i Gauss points integrate a polynomial of twice that degree, less one',
  (count) => {
    const integral = sum(gaussLegendre(count).map(({ at, weight }) => weight * at ** (2 * count - 1)));
    expect(integral * 2 * count).toBeCloseTo(1, 9);
  },
);

test('a natural spline has the slopes of the textbook case, and those of a line on uneven knots', () => {
  expect(splineSlopes([0, 1, 2], [0, 1, 0])).toEqual(
    [1.5, 0, -1.5].map((slope) => expect.closeTo(slope, 12)),
  );
  for (const slope of splineSlopes([0, 0.1, 0.5, 2], [1, 1.3, 2.5, 7])) expect(slope).toBeCloseTo(3, 12);
});

test('adaptive steps converge, to the weights that a thousand fixed ones give', async () => {
  const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
  const tokens = fc.array(fc.tuple(between(-4, 8), between(0.1, 0.9), between(2, 25)), {
    minLength: 1,
    maxLength: 4,
  });
  await fc.assert(
    fc.asyncProperty(tokens, async (steps) => {
      const path = pathOf(steps);
      const [{ weights }, exact] = [await integrateAdaptive(path, 128), await integrateFixed(path, 1000)];
      expect(await errorOf(path, weights)).toBeLessThan(0.01);
      weights.forEach((weight, token) => expect(Math.abs(weight - exact.weights[token])).toBeLessThan(0.05));
    }),
    { seed: 1, numRuns: 30 },
  );
});

describe('a sudden jump', () => {
  const path = pathOf([
    [12, 0.47, 150],
    [-2, 0.3, 10],
  ]);

  test('is found in fewer steps than a fixed rule that misses it', async () => {
    const { weights, steps } = await integrateAdaptive(path, 128);
    expect(steps).toBeLessThan(25);
    expect(await errorOf(path, weights)).toBeLessThan(0.01);
    expect(await errorOf(path, (await integrateFixed(path, 50)).weights)).toBeGreaterThan(0.1);
  });

  test('shows in the error when the budget runs out first', async () => {
    const { weights, steps } = await integrateAdaptive(path, 7);
    expect(steps).toBe(7);
    expect(await errorOf(path, weights)).toBeGreaterThan(0.1);
  });
});
