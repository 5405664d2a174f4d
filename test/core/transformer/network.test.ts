import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { z } from 'zod';
import { largestGap, scoreGap, wordWeights, type Reference } from '../../../bench/transformer/agreement.js';
import { sum } from '../../../core/collections.js';
import { InputError, LimitError, loadModel, type Model } from '../../../core/index.js';
import { decodeModelFile, encodeModelFile, type ModelFile } from '../../../core/model-file.js';
import { pack } from '../../../core/transformer/pack.js';
import { exportOf, FAMILIES, tinyTransformer } from '../../support/transformer.js';

const scoresOf = async (model: Model, texts: string[]) =>
  (await model.predict(texts)).map(({ scores }) => Object.values(scores));

async function expectComplete(model: Model, text: string, label?: string) {
  const [{ scores, explanations }] = await model.explain([text], { label });
  const ig = explanations.ig!;
  for (const token of ig.tokens) expect(text.slice(token.start, token.end)).toBe(token.text);
  const error = sum(ig.tokens.map(({ weight }) => weight)) - (scores[ig.label] - ig.baselineScore);
  expect(error).toBeCloseTo(ig.delta, 5);
  expect(Math.abs(error)).toBeLessThan(0.01);
  expect(ig.converged).toBe(true);
  return ig;
}

describe.each(FAMILIES)('%s', (family) => {
  const references: Reference[] = JSON.parse(readFileSync(join(exportOf(family), 'expected.json'), 'utf8'));
  let model: Model;
  beforeAll(async () => (model = await tinyTransformer(family)));
  afterAll(() => model.release());

  test('scores as the Python pipeline does', async () => {
    expect(await scoreGap(model, references)).toBeLessThan(1e-5);
  });

  test('attributes as Captum does at the same steps', async () => {
    for (const reference of references) {
      const [{ explanations }] = await model.explain([reference.text], { ig: { steps: reference.steps } });
      const weights = explanations.ig!.tokens.map(({ weight }) => weight);
      expect(largestGap(weights, wordWeights(reference))).toBeLessThan(1e-5);
    }
  });

  test('IG is complete, with true offsets, for any text and label', async () => {
    const examples = [
      '',
      '   ',
      '?!?',
      '🙂',
      '\ud800 x',
      '[SEP] </s> <pad>',
      '__proto__',
      'a fine day '.repeat(60),
    ];
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: 'grapheme' }), async (text) => {
        await expectComplete(model, text, model.manifest.labels.at(-1));
      }),
      { seed: 1, numRuns: 25, examples: examples.map((text) => [text]) },
    );
  });

  test('a text gets the same result alone, in a batch, and among overlapping calls', async () => {
    const texts = [
      'I love this movie!',
      '',
      'I love this soup!',
      'the soup '.repeat(90),
      'I love this movie!',
    ];
    const alone = await Promise.all(texts.map((text) => model.explain([text])));
    expect(await model.explain(texts)).toEqual(alone.flat());
    const batch = await scoresOf(model, texts);
    expect(
      largestGap(
        batch.flat(),
        alone.flat().flatMap(({ scores }) => Object.values(scores)),
      ),
    ).toBeLessThan(1e-6);
  });

  test('a subset scores as the text without its words', async () => {
    const subsets = {
      featureOf: Int32Array.of(0, 1, 0, 2),
      features: 3,
      masks: Uint8Array.of(1, 1, 1, 0, 1, 1, 1, 0, 0, 0, 0, 0),
    };
    const actual = await model.network.scoreSubsets(model.network.read('the soup the plot'), subsets, 0);
    const expected = await scoresOf(model, ['the soup the plot', 'soup plot', 'the the', '']);
    expect(
      largestGap(
        [...actual],
        expected.map(([first]) => first),
      ),
    ).toBeLessThan(1e-6);
  });

  test('represents a text by what its last layer reads', async () => {
    const [first, second] = await model.network.represent(
      ['the soup', 'idiot'].map((text) => model.network.read(text)),
    );
    expect(first).toHaveLength(8);
    expect(first).not.toEqual(second);
  });

  test('neighbours are other whole words, nearest first', async () => {
    const neighbors = await model.neighbors('the', 4);
    expect(neighbors.map(({ word }) => word)).toEqual(
      Array(4).fill(expect.stringMatching(/^(?!the$)\p{L}+$/u)),
    );
    expect(neighbors).toEqual(neighbors.toSorted((left, right) => right.similarity - left.similarity));
    const [nearest] = await model.neighbors(neighbors[0].word, 1);
    const back = await model.neighbors(nearest.word, 100);
    expect(back).toContainEqual({ word: neighbors[0].word, similarity: nearest.similarity });
    expect(await model.neighbors(' ')).toEqual([]);
  });

  test('passes its trial run', () => expect(model.network.verify()).resolves.toBeUndefined());
});

describe('a text longer than the window', () => {
  // Ten words of one piece each make two windows of six: words 0 to 5, and 4 to 9.
  const words = 'the and we you is a the you and a'.split(' ');
  const texts = [words, words.slice(0, 6), words.slice(4)].map((part) => part.join(' '));

  test("gets each sigmoid label's highest window, which takes all the blame", async () => {
    const model = await tinyTransformer('bert', { window: 8 });
    const [whole, first, last] = await scoresOf(model, texts);
    expect(
      largestGap(
        whole,
        first.map((score, label) => Math.max(score, last[label])),
      ),
    ).toBeLessThan(1e-6);
    const { tokens } = await expectComplete(model, texts[0]);
    expect(tokens.map(({ weight }) => weight !== 0)).toEqual(
      words.map((_, index) => (first[0] > last[0] ? index < 6 : index >= 4)),
    );
  });

  test('gets the mean of classes that flag nothing', async () => {
    const model = await tinyTransformer('distilbert', { window: 8 });
    const [whole, first, last] = await scoresOf(model, texts);
    expect(
      largestGap(
        whole,
        first.map((score, label) => (score + last[label]) / 2),
      ),
    ).toBeLessThan(1e-6);
    expect((await expectComplete(model, texts[0])).tokens.every(({ weight }) => weight !== 0)).toBe(true);
  });

  test.each([
    ['NEGATIVE', 0],
    ['POSITIVE', 1],
  ])('gets the worst window when %s is mapped to toxic', async (name, label) => {
    const model = await tinyTransformer('distilbert', { window: 8, labelMap: { [name]: 'toxic' } });
    const [whole, first, last] = await scoresOf(model, texts);
    expect(largestGap(whole, first[label] > last[label] ? first : last)).toBeLessThan(1e-6);
  });
});

test('refuses work past the budget', async () => {
  const model = await tinyTransformer('distilbert');
  await expect(model.explain(['a '.repeat(500)], { ig: { steps: 1000 } })).rejects.toThrow(LimitError);
});

test('stops between runs when its caller leaves', async () => {
  const model = await tinyTransformer('distilbert');
  const controller = new AbortController();
  const explained = model.explain(['a '.repeat(90)], { ig: { steps: 1000 }, signal: controller.signal });
  await model.predict(['served in the meantime']);
  controller.abort(new Error('left'));
  await expect(explained).rejects.toThrow('left');
});

test.each<[RegExp, (file: ModelFile) => void]>([
  [
    /NaN/,
    ({ proto }) =>
      proto.graph!.initializer!.find(({ name }) => name === 'classifier.bias')!.rawData!.fill(255),
  ],
  [
    /2 scores for 1 labels/,
    ({ manifest }) => Object.assign(manifest, { labels: ['only'], thresholds: [0.5] }),
  ],
  [/cannot be loaded/, ({ proto }) => (proto.graph!.node!.at(-1)!.opType = 'Unheard')],
])('a damaged file fails with %s', async (message, damage) => {
  const file = decodeModelFile((await pack(exportOf('distilbert'))).bytes);
  damage(file);
  const sections = Object.fromEntries(
    ['transformer', 'tokenizer', 'probe'].map((name) => [name, file.section(name, z.unknown())]),
  );
  const trial = loadModel(encodeModelFile(file.proto, file.manifest, sections)).then(({ network }) =>
    network.verify(),
  );
  await expect(trial).rejects.toThrow(message);
  await expect(trial).rejects.toThrow(InputError);
});
