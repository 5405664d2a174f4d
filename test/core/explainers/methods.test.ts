import fc from 'fast-check';
import { InputError } from '../../../core/errors.js';
import { METHODS } from '../../../core/explainers/index.js';
import { loadModel } from '../../../core/load.js';
import { tinyModel } from '../../support/tiny-model.js';
import { tinyTransformer } from '../../support/transformer.js';

const kinds = {
  cnn: () => loadModel(tinyModel()),
  softmax: () => loadModel(tinyModel({ labels: ['a', 'b', 'c'], head: 'softmax' })),
  transformer: () => tinyTransformer(),
};
const all = { methods: METHODS };

describe.each(Object.entries(kinds))('every method, on a %s model', (kind, load) => {
  let model;
  beforeAll(async () => (model = await load()));
  afterAll(() => model.release());

  async function expectSound(texts: string[]) {
    const results = await model.explain(texts, all);
    expect(results.map(({ scores }) => scores)).toEqual(
      (await model.predict(texts)).map(({ scores }) => scores),
    );
    for (const [index, { explanations }] of results.entries()) {
      expect(JSON.stringify(explanations)).not.toContain(':null');
      const offsets = model.network.read(texts[index]).tokens.map(({ start, end }) => [start, end]);
      for (const method of METHODS) {
        const { label, tokens } = explanations[method];
        expect(label).toBe(explanations.ig.label);
        expect(tokens.map(({ start, end }) => [start, end])).toEqual(offsets);
        for (const { text, start, end } of tokens) expect(text).toBe(texts[index].slice(start, end));
      }
    }
  }

  test('texts with no words, alone and inside a batch', async () => {
    const texts = ['', 'you idiot', '   ', '?!?', '🙂', 'moron'];
    await expectSound(texts);
    for (const text of texts) await expectSound([text]);
    expect(await model.explain([], all)).toEqual([]);
  });

  test('offsets are into the text as sent', () =>
    expectSound([
      '👩‍👩‍👧 naïve İstanbul ﬁsh idiot',
      'you\r\nare \ud83d an idiot\r\n',
      'a fine day for a parking fine',
      '<b>you</b> &amp; **the** i d i o t',
      'constructor __proto__ <script> =1+1',
    ]));

  test('any text', async () => {
    const text = fc.string({ unit: 'grapheme', maxLength: 10 });
    await fc.assert(
      fc.asyncProperty(text, (any) => expectSound([any])),
      { seed: 1, numRuns: kind === 'transformer' ? 5 : 40 },
    );
  });

  test('the same bytes again, on another replica, and in a batch', async () => {
    const text = 'you are a very stupid moron and i hate what people have to love with this parking fine';
    const replica = await load();
    const [first] = await model.explain([text], all);
    const [[again], [, batched]] = await Promise.all([
      model.explain([text], all),
      replica.explain(['good day', text], all),
    ]);
    await replica.release();
    expect(JSON.stringify(again)).toBe(JSON.stringify(first));
    expect(JSON.stringify(batched)).toBe(JSON.stringify(first));
  });

  test.each(METHODS)('%s stops when its signal aborts', async (method) => {
    const signal = AbortSignal.abort(new Error('gone'));
    await expect(model.explain(['you idiot'], { methods: [method], signal })).rejects.toThrow('gone');
  });
});

test.each([
  ['lime.samples', { lime: { samples: 9 } }],
  ['lime.samples', { lime: { samples: 100.5 } }],
  ['lime.samples', { lime: { samples: '100' } }],
  ['lime.seed', { lime: { seed: -1 } }],
  ['lime.positions', { lime: { positions: 'yes' } }],
  ['lime.num_samples', { lime: { num_samples: 100 } }],
  ['lime', { lime: 5 }],
  ['ig.steps', { ig: { steps: 0 } }],
  ['cosine.label', { cosine: { label: 'toxic' } }],
  ['counterfactual.threshold', { counterfactual: { threshold: 50 } }],
  ['counterfactual.threshold', { counterfactual: { threshold: NaN } }],
  ['methods', { methods: 'lime' }],
])('a bad option names %s', async (field, options) => {
  const model = await kinds.cnn();
  const error = await model.explain([''], { ...all, ...options } as any).catch((thrown) => thrown);
  await model.release();
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({ field, message: expect.stringContaining(field) });
});

test('neighbors checks its arguments', async () => {
  const model = await kinds.cnn();
  await expect(model.neighbors('idiot', 0)).rejects.toMatchObject({ field: 'limit' });
  await expect(model.neighbors(7 as any)).rejects.toMatchObject({ field: 'word' });
  await model.release();
});
