import { METHODS } from '../../core/explainers/index.js';
import { sigmoid } from '../../core/probability.js';
import { evaluateExplanations } from '../../trainer/faithfulness/index.js';
import { spanF1 } from '../../trainer/faithfulness/span-f1.js';
import { insultModel, moodModel } from '../support/word-model.js';

const model = await insultModel();
afterAll(() => model.release());

const REST = 'wrote this long note about the weather last night';
const datasetOf = (rows: object[]) =>
  ({
    labels: ['toxic'],
    head: 'sigmoid',
    examples: rows.map((row, line) => ({ targets: [1], line, ...row })),
  }) as any;
const repeated = (row: object) => new Array(10).fill(row);

test('a method that finds the one cause is perfect, and chance is not', async () => {
  const rows = [...repeated({ text: `idiot ${REST}`, spans: [[0, 5]] }), { text: REST }, { text: '' }];
  const figures = await evaluateExplanations(model, datasetOf(rows));
  expect(Object.keys(figures)).toEqual([...METHODS, 'random']);
  for (const method of METHODS) {
    const comprehensiveness = expect.closeTo(sigmoid(2) - sigmoid(-3), 5);
    expect(figures[method]).toEqual({
      comprehensiveness,
      sufficiency: expect.closeTo(0, 5),
      spanF1: 1,
      rows: 10,
    });
  }
  expect(figures.random.comprehensiveness).toBeLessThan(0.5);
  expect(figures.random.sufficiency).toBeGreaterThan(0.3);
  expect(figures.random.spanF1).toBeLessThan(0.5);
  expect(await evaluateExplanations(model, datasetOf(rows))).toEqual(figures);
});

test('a negative text is measured toward the other side', async () => {
  const moods = await moodModel();
  const figures = await evaluateExplanations(moods, datasetOf(repeated({ text: `${REST} awful` })), {
    limit: 3,
  });
  for (const method of METHODS) {
    const comprehensiveness = expect.closeTo(0.5 - sigmoid(-3), 5);
    expect(figures[method]).toEqual({ comprehensiveness, sufficiency: expect.closeTo(0, 5), rows: 3 });
  }
  await moods.release();
});

test('rows past a limit are left out, and bad options are refused', async () => {
  const dataset = datasetOf([
    { text: `idiot ${Array.from({ length: 2001 }, (_, at) => `w${at}`).join(' ')}` },
  ]);
  expect((await evaluateExplanations(model, dataset)).ig).toEqual({ rows: 0 });
  await expect(evaluateExplanations(model, dataset, { label: 'rude' })).rejects.toMatchObject({
    field: 'label',
  });
  await expect(evaluateExplanations(model, dataset, { limit: 0 })).rejects.toMatchObject({ field: 'limit' });
});

test('span F1 counts characters', () => {
  expect(
    spanF1(
      [{ start: 0, end: 4 }],
      [
        [2, 6],
        [3, 8],
      ],
    ),
  ).toBe(0.4);
  expect([spanF1([], []), spanF1([], [[0, 1]]), spanF1([{ start: 0, end: 1 }], [])]).toEqual([1, 0, 0]);
});
