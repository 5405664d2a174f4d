import fc from 'fast-check';
import { decodeCnn } from '../../../core/cnn/file.js';
import { scoreWithFileGraph } from '../../../core/cnn/verify.js';
import { wordVectors } from '../../../core/cnn/weights.js';
import { loadModel } from '../../../core/index.js';
import { decodeModelFile } from '../../../core/model-file.js';
import { toProbabilities } from '../../../core/probability.js';
import { TINY_WORDS, tinyModel } from '../../support/tiny-model.js';

const texts = fc
  .array(fc.oneof(fc.constantFrom(...TINY_WORDS), fc.stringMatching(/^[b-z]{3,9}$/)), {
    maxLength: 60,
    size: 'max',
  })
  .map((words) => words.join(' '));
const seeded = { seed: 7, numRuns: 25 };

describe.each(['sigmoid', 'softmax'] as const)('a %s CNN', (head) => {
  const bytes = tinyModel({ head, labels: ['a', 'b', 'c'] });
  const file = decodeModelFile(bytes);
  const { reader, weights } = decodeCnn(file);
  let model;
  beforeAll(async () => (model = await loadModel(bytes)));
  afterAll(() => model.release());

  /** The network written out naively, with each token's vector scaled. */
  function naiveScore(text, scales, label) {
    const { dimensions, filters, widthOf, columnOf, filtersPerWidth } = weights.layout;
    const rows = reader.read(text).tokens.map((token) => reader.rowsOf(token));
    const vectors = wordVectors(weights.embeddings, rows);
    const logits = [...weights.headBiases];
    for (let filter = 0; filter < filters; filter++) {
      let best = 0;
      for (let start = -3; start < rows.length; start++) {
        let sum = 0;
        for (
          let token = Math.max(0, start);
          token < Math.min(rows.length, start + widthOf[filter]);
          token++
        ) {
          const kernel = (columnOf[filter] + (token - start) * filtersPerWidth) * dimensions;
          for (let at = 0; at < dimensions; at++) {
            sum += scales[token] * vectors[token * dimensions + at] * weights.kernels[kernel + at];
          }
        }
        best = Math.max(best, sum);
      }
      const activation = Math.max(0, best + weights.biases[filter]);
      logits.forEach((_, index) => (logits[index] += weights.head[index * filters + filter] * activation));
    }
    return toProbabilities(logits, head)[label];
  }

  test('attributions match the definition of IG, integrated numerically', async () => {
    const text = 'you are a zorgly idiot';
    const [{ explanations }] = await model.explain([text], { label: 'b' });
    const steps = 1500;
    explanations.ig.tokens.forEach(({ weight }, token, tokens) => {
      let total = 0;
      for (let step = 0; step < steps; step++) {
        const scaled = (nudge) =>
          tokens.map((_, index) => (step + 0.5) / steps + (index === token ? nudge : 0));
        total += (naiveScore(text, scaled(1e-7), 1) - naiveScore(text, scaled(-1e-7), 1)) / 2e-7 / steps;
      }
      expect(weight).toBeCloseTo(total, 3);
    });
  });

  test('attributions sum to the score less the baseline', () =>
    fc.assert(
      fc.asyncProperty(texts, fc.constantFrom('a', 'b', 'c'), async (text, label) => {
        const [{ scores, explanations }] = await model.explain([text], { label });
        const total = explanations.ig.tokens.reduce((sum, { weight }) => sum + weight, 0);
        expect(total).toBeCloseTo(scores[label] - explanations.ig.baselineScore, 5);
      }),
      seeded,
    ));

  test('stock ONNX Runtime gives the served scores from the file', () =>
    fc.assert(
      fc.asyncProperty(texts, async (text) => {
        const stock = await scoreWithFileGraph(file.proto, reader, reader.read(text), {
          device: 'cpu',
          threads: 1,
        });
        const [{ scores }] = await model.predict([text]);
        ['a', 'b', 'c'].forEach((label, index) => expect(scores[label]).toBeCloseTo(stock[index], 5));
      }),
      seeded,
    ));

  test('a result is the same alone, in a batch and among overlapping calls', () =>
    fc.assert(
      fc.asyncProperty(fc.array(texts, { maxLength: 8 }), async (batch) => {
        const alone = await Promise.all(batch.map((text) => model.explain([text])));
        expect(await model.explain(batch)).toEqual(alone.flat());
      }),
      seeded,
    ));

  test('a text of no words scores the baseline', async () => {
    const results = await model.explain(['', '   ', '?!?'], { label: 'a' });
    for (const { scores, explanations } of results) {
      expect(explanations.ig).toEqual({ label: 'a', baselineScore: scores.a, delta: 0, tokens: [] });
    }
  });

  test('repeats of a phrase share the blame equally', async () => {
    const phrase = 'the day is fine you idiot have a nice day ';
    const [{ explanations }] = await model.explain([phrase.repeat(5)]);
    const blame = explanations.ig.tokens.filter(({ text }) => text === 'idiot').map(({ weight }) => weight);
    expect(blame[0]).not.toBe(0);
    expect(blame).toEqual(Array(5).fill(blame[0]));
  });

  test('a long text of distinct words is read to its end', async () => {
    const text = Array.from({ length: 6000 }, (_, index) => `w${index}x`).join(' ');
    const [{ explanations }] = await model.explain([text]);
    expect(explanations.ig.tokens.at(-1).end).toBe(text.length);
    expect(Math.abs(explanations.ig.delta)).toBeLessThan(1e-5);
  });

  test('neighbours come in order of cosine, without the word itself', async () => {
    const vector = (word) => wordVectors(weights.embeddings, [[reader.tokenizer.idOf(word)]]);
    const cosine = (a, b) =>
      a.reduce((sum, x, at) => sum + x * b[at], 0) / Math.hypot(...a) / Math.hypot(...b);
    const expected = TINY_WORDS.filter((word) => word !== 'idiot')
      .map((word) => ({ word, similarity: cosine(vector(word), vector('idiot')) }))
      .sort((a, b) => b.similarity - a.similarity)
      .slice(0, 5)
      .map(({ word, similarity }) => ({ word, similarity: expect.closeTo(similarity, 5) }));
    expect(await model.neighbors('Idiot', 5)).toEqual(expected);
  });

  test('its file passes verification', () => expect(model.network.verify()).resolves.toBeUndefined());
});

test('a model goes on working when another of its shape is released, even twice', async () => {
  const [kept, dropped] = await Promise.all(
    [1, 2].map((seed) => loadModel(tinyModel({ seed, labels: ['a'] }))),
  );
  const before = await kept.explain(['you are an idiot'], { methods: ['ig', 'lime'] });
  await dropped.explain(['a nice day'], { methods: ['lime'] });
  await dropped.release();
  await dropped.release();
  await expect(dropped.predict(['a'])).rejects.toThrow(/has been released/);
  expect(await kept.explain(['you are an idiot'], { methods: ['ig', 'lime'] })).toEqual(before);
  await kept.release();
});
