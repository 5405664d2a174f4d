import { loadModel } from '../../../core/index.js';
import { evaluate, suggestPolicy, type Dataset } from '../../../trainer/evaluation/index.js';
import { TINY_WORDS, tinyModel } from '../../support/tiny-model.js';

const texts = TINY_WORDS.flatMap((word) => [word, `${word} gay`, `${word} ${word} day`]);

function datasetOf(labels: string[], targets: number[][], head: Dataset['head'] = 'sigmoid'): Dataset {
  return {
    labels,
    head,
    examples: texts.map((text, row) => ({ text, targets: targets[row], line: row + 2 })),
  };
}

test("is perfect on a model's own decisions, and sees errors put on one term", async () => {
  const model = await loadModel(tinyModel());
  const own = (await model.predict(texts)).map(({ labels }) => Number(labels.includes('threat')));
  const clean = await evaluate(
    model,
    datasetOf(
      ['spam', 'threat'],
      own.map((flag) => [0, flag]),
    ),
  );
  expect(clean).toMatchObject({
    ignored: ['spam'],
    labels: { threat: { auc: 1, f1: 1, fairness: { fped: 0, fned: 0 } } },
  });

  const biased = datasetOf(
    ['threat'],
    own.map((flag, row) => [texts[row].includes('gay') ? 0 : flag]),
  );
  const { rows, fp, withTerms, fairness } = (await evaluate(model, biased, { terms: ['gay'] })).labels.threat;
  expect(withTerms!.rows).toBe(texts.filter((text) => text.includes('gay')).length);
  expect(withTerms!.fp * withTerms!.rows).toBeCloseTo(fp * rows);
  expect(fairness!.fped).toBeGreaterThan(0);
});

test('neutral rows count for bands, and not for the two-sided figures', async () => {
  const bands = { names: ['negative', 'neutral', 'positive'], cuts: [0.8, 0.88] };
  const model = await loadModel(tinyModel({ labels: ['positive'], bands }));
  const targets = (await model.predict(texts)).map(({ labels }) => [bands.names.indexOf(labels[0]) / 2]);
  const neutral = targets.filter(([target]) => target === 0.5).length;
  const { classes, labels } = await evaluate(model, datasetOf(['positive'], targets));
  expect(neutral).toBeGreaterThan(0);
  expect([classes!.accuracy, classes!.counts[1][1], labels.positive.rows]).toEqual([
    1,
    neutral,
    texts.length - neutral,
  ]);
  await expect(suggestPolicy(model, datasetOf(['positive'], targets))).rejects.toThrow(/scores of harm/);
});

test('a softmax model is judged by its highest class, in any order of classes', async () => {
  const model = await loadModel(tinyModel({ labels: ['c', 'a', 'b'], head: 'softmax' }));
  const names = ['a', 'b', 'c'];
  const targets = (await model.predict(texts)).map(({ labels }) =>
    names.map((name) => Number(name === labels[0])),
  );
  const { classes, labels } = await evaluate(model, datasetOf(names, targets, 'softmax'));
  expect([classes!.accuracy, classes!.macroF1, ...names.map((name) => labels[name].accuracy)]).toEqual([
    1, 1, 1, 1, 1,
  ]);
  await expect(evaluate(model, datasetOf(['a', 'b', 'x'], targets, 'softmax'))).rejects.toThrow(
    /model lacks: x/,
  );
  await expect(evaluate(model, datasetOf(['x', 'y', 'z'], targets))).rejects.toThrow(/--labels x=c/);
});
