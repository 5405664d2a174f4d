import fc from 'fast-check';
import { LimitError } from '../../../core/errors.js';
import { fitLinear } from '../../../core/explainers/lime/fit.js';
import { drawSamples } from '../../../core/explainers/lime/samples.js';
import { loadModel } from '../../../core/load.js';
import { Random } from '../../../core/random.js';
import { TINY_WORDS, tinyModel } from '../../support/tiny-model.js';
import { tinyTransformer } from '../../support/transformer.js';
import { insultModel } from '../../support/word-model.js';

const model = await insultModel();
afterAll(() => model.release());

const limeOf = async (text, lime = {}, on = model) =>
  (await on.explain([text], { methods: ['lime'], lime }))[0].explanations.lime!;
const weightsOf = ({ tokens }) => tokens.map(({ weight }) => weight);
const filler = (count) => Array.from({ length: count }, (_, index) => `word${index}`).join(' ');
const rowsOf = ({ masks, features, weights }) =>
  Array.from(weights, (_, row) => [...masks.subarray(row * features, (row + 1) * features)] as number[]);
const sum = (values) => values.reduce((total, value) => total + value, 0);

describe('samples', () => {
  test.each([[1], [5], [12], [13], [40], [300]])(
    'each size has its share of the weight, with %i features',
    async (features) => {
      const drawn = await drawSamples(features, 5000, 0);
      const rows = rowsOf(drawn);
      const totals = new Array(features + 1).fill(0);
      rows.forEach((row, index) => (totals[sum(row)] += drawn.weights[index]));
      expect(totals[features]).toBe(1);
      for (let kept = 0; kept < features; kept++) {
        const distance = 100 * (1 - kept / Math.sqrt(features * kept || 1));
        const draws = totals[kept] / Math.sqrt(Math.exp(-(distance ** 2) / 625));
        expect(Math.abs(draws - 4999 / features)).toBeLessThan(1);
      }
      expect(drawn.exhaustive).toBe(features <= 12);
      if (drawn.exhaustive) expect(new Set(rows.map(String)).size).toBe(2 ** features);
      expect(rows.length).toBeLessThanOrEqual(5000);
    },
  );

  test('no feature is favoured', async () => {
    const rows = rowsOf(await drawSamples(30, 20_000, 1));
    const shares = rows[0].map((_, feature) => sum(rows.map((row) => row[feature])) / rows.length);
    expect(Math.max(...shares) - Math.min(...shares)).toBeLessThan(0.02);
  });
});

describe('the fit', () => {
  test('recovers a linear function', async () => {
    const recovers = async (features, seed) => {
      const random = new Random(seed);
      const truth = Array.from({ length: features }, () => random.next() - 0.5);
      const drawn = await drawSamples(features, 600, seed);
      const targets = Float64Array.from(
        rowsOf(drawn),
        (row) => 0.3 + sum(row.map((flag, at) => flag * truth[at])),
      );
      const { coefficients, intercept, r2 } = await fitLinear(drawn, targets, 0);
      truth.forEach((weight, at) => expect(coefficients[at]).toBeCloseTo(weight, 4));
      expect(intercept).toBeCloseTo(0.3, 4);
      expect(r2).toBeCloseTo(1, 8);
    };
    await fc.assert(fc.asyncProperty(fc.integer({ min: 1, max: 50 }), fc.nat(), recovers), {
      seed: 1,
      numRuns: 30,
    });
  });

  test('leaves residuals that no feature can explain', async () => {
    const drawn = await drawSamples(19, 500, 2);
    const rows = rowsOf(drawn);
    const targets = Float64Array.from(rows, (row) => row[0] * row[9] + Math.max(row[3], row[18]));
    const { coefficients, intercept, r2 } = await fitLinear(drawn, targets, 0);
    const errors = rows.map(
      (row, at) => targets[at] - intercept - sum(row.map((flag, feature) => flag * coefficients[feature])),
    );
    const weighted = (values) =>
      sum(values.map((value, at) => value * drawn.weights[at])) / sum(drawn.weights);
    for (const feature of rows[0].keys())
      expect(weighted(errors.map((error, at) => error * rows[at][feature]))).toBeCloseTo(0, 6);
    const variance = weighted([...targets].map((target) => target ** 2)) - weighted([...targets]) ** 2;
    expect(r2).toBeCloseTo(1 - weighted(errors.map((error) => error ** 2)) / variance, 8);
  });
});

test('one word weighs its whole effect', async () => {
  const [alone, empty] = (await model.predict(['moron', ''])).map(({ scores }) => scores.toxic);
  const explanation = await limeOf('moron');
  expect(explanation).toMatchObject({ samples: 2, exhaustive: true, r2: 1 });
  expect(explanation.tokens[0].weight).toBeCloseTo(alone - empty, 6);
  expect(explanation.intercept).toBeCloseTo(empty, 6);
});

test('words that act alike weigh alike, and a lone cause leaves nothing to the others', async () => {
  const [idiot, , moron, thanks] = weightsOf(await limeOf('idiot and moron thanks'));
  expect(idiot).toBeCloseTo(moron, 6);
  expect(thanks).toBeLessThan(0);
  for (const dummy of weightsOf(await limeOf('idiot in the morning')).slice(1))
    expect(dummy).toBeCloseTo(0, 6);
});

test('a text in which nothing matters has no weights', async () => {
  expect(new Set(weightsOf(await limeOf(filler(20))))).toEqual(new Set([0]));
});

test('repeats are one feature, unless positions are asked for', async () => {
  const text = 'idiot you Idiot';
  const [first, , second] = weightsOf(await limeOf(text));
  expect(first).toBe(second);
  const byPosition = await limeOf(text, { positions: true });
  expect(byPosition.samples).toBe(8);
  expect(byPosition.tokens[0].weight).toBeLessThan(first * 0.6);
});

test('sampling comes near the exhaustive answer, and the seed changes it', async () => {
  const tiny = await loadModel(tinyModel());
  const text = TINY_WORDS.slice(14, 29).join(' ');
  const [exact, sampled, reseeded] = [
    await limeOf(text, { samples: 2 ** 15 }, tiny),
    await limeOf(text, {}, tiny),
    await limeOf(text, { seed: 1 }, tiny),
  ];
  await tiny.release();
  expect([exact.exhaustive, sampled.exhaustive, sampled.samples]).toEqual([true, false, 5000]);
  expect(reseeded.tokens).not.toEqual(sampled.tokens);
  exact.tokens.forEach(({ weight }, at) =>
    expect(Math.abs(sampled.tokens[at].weight - weight)).toBeLessThan(0.02),
  );
});

test('fewer samples than words still give bounded weights', async () => {
  for (const weight of weightsOf(await limeOf(`${filler(50)} idiot`, { samples: 10 })))
    expect(Math.abs(weight)).toBeLessThan(1);
});

test('the end of a long text is blamed, while other calls get their turn', async () => {
  const long = limeOf(`${`${filler(300)} `.repeat(10)}you are a worthless idiot`);
  const winner = await Promise.race([long, model.predict(['hello']).then(() => limeOf('idiot'))]);
  expect(winner.tokens).toHaveLength(1);
  const weights = weightsOf(await long);
  expect(weights.pop()).toBeGreaterThan(0.8);
  expect(Math.max(...weights.map(Math.abs))).toBeLessThan(0.01);
});

test('past its limits it refuses, and names the field', async () => {
  const tooMany = model.explain(['fine', filler(2001)], { methods: ['lime'] });
  await expect(tooMany).rejects.toThrow(LimitError);
  await expect(tooMany).rejects.toMatchObject({
    field: 'texts[1]',
    message: expect.stringContaining('2000'),
  });
  await expect(limeOf(`${filler(100)} `.repeat(100), { samples: 50_000 })).rejects.toMatchObject({
    field: 'lime.samples',
  });
});

test('a heavy network gets fewer samples', async () => {
  const heavy = await tinyTransformer();
  expect(await limeOf(filler(10), {}, heavy)).toMatchObject({ samples: 300, exhaustive: false });
  await heavy.release();
});
