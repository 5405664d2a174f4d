import * as tf from '@tensorflow/tfjs';
import { encodeCnn } from '../../core/cnn/file.js';
import { PADDING_WORD, Reader } from '../../core/cnn/reader.js';
import { loadModel } from '../../core/index.js';
import { toProbabilities } from '../../core/probability.js';
import { Random } from '../../core/random.js';
import { FastBackend } from '../../trainer/backends/fast.js';
import { selectTensorFlow } from '../../trainer/backends/index.js';
import { PlainBackend } from '../../trainer/backends/plain.js';
import { makeBatch } from '../../trainer/batch.js';
import { EmbeddingTable } from '../../trainer/embedding-table.js';
import { Learner } from '../../trainer/learner.js';
import { attributions, jointLoss } from '../../trainer/loss.js';
import { randomParameters } from '../../trainer/parameters.js';
import { settingsFor } from '../../trainer/presets.js';
import { Priors } from '../../trainer/priors.js';
import { parseRecipe } from '../../trainer/recipe.js';
import { Words } from '../../trainer/words.js';
import { TINY_WORDS } from '../support/tiny-model.js';

const runtime = { device: 'cpu', threads: 1 } as const;
const labels = ['a', 'b', 'c'];
const texts = [
  'you are a gay idiot',
  '',
  'gay people have a very nice day with what zorgly friend',
  'moron',
  'not bad',
];
// With PRIORLENS_TEST_NATIVE set, the plain step runs on @tensorflow/tfjs-node-gpu.
const usePlain = () =>
  process.env.PRIORLENS_TEST_NATIVE ? selectTensorFlow('native') : tf.setBackend('cpu');

function setUp(seed, steps) {
  const random = new Random(seed);
  const words = new Words(
    new Reader({ vocabulary: [PADDING_WORD, ...TINY_WORDS], buckets: 32, replaced: [] }),
    20,
  );
  const parameters = randomParameters(
    { dimensions: 8, widths: [1, 2, 4], filtersPerWidth: 6 },
    words.reader,
    3,
    random,
  );
  const spread = (values, size) => values.forEach((_, at) => (values[at] = (random.next() * 2 - 1) * size));
  spread(parameters.table.subarray(8), 1);
  spread(parameters.biases, 0.5);
  spread(parameters.head, 1);
  const common = { side: 'both', rows: 'all', labels } as const;
  const priors = new Priors(
    [
      { ...common, terms: ['gay', 'gay people'], target: 0, weight: 30 },
      { ...common, terms: ['nice day', 'moron'], target: 1, weight: 2, labels: ['b'], side: 'below' },
    ],
    labels,
    words,
    3,
  );
  const targets = [
    [1, 0, 0],
    [0, 1, 0],
    [NaN, NaN, NaN],
    [0.2, 0.8, 0],
    [0, 0, 1],
  ];
  const rows = texts.map((text, row) => ({
    words: words.read(text),
    targets: targets[row],
    weight: row + 1,
    spans: row === 0 ? [[4]] : undefined,
  }));
  const batch = makeBatch(rows, priors);
  const vectors = new EmbeddingTable(parameters.table, words.reader, 1e-8).vectors(batch.words);
  const path = Array.from({ length: steps }, (_, step) => (step + 0.5) / steps);
  return {
    random,
    words,
    parameters,
    priors,
    rows,
    batch,
    vectors,
    context: { layout: parameters.layout, weights: parameters, path },
  };
}

describe.each(['sigmoid', 'softmax'] as const)('with a %s head', (kind) => {
  test.each([1, 2, 3])('the fast gradient equals the plain one (seed %d)', async (seed) => {
    const { batch, vectors, context, random } = setUp(seed, 10);
    batch.dropout = Float32Array.from(
      { length: texts.length * context.layout.filters },
      () => 2 * random.below(2),
    );
    const gradientsOf = async (backend) => {
      const gradients = await backend.gradients(batch, vectors, (...network) =>
        jointLoss(...network, batch, { kind, path: context.path, slopeFloor: 0.02 }),
      );
      await backend.release();
      // The padding stays zero, so its gradient is never used.
      return { ...gradients, loss: [gradients.loss], vectors: gradients.vectors.subarray(8) };
    };
    await usePlain();
    const plain = await gradientsOf(new PlainBackend(context));
    await selectTensorFlow('default');
    const tensors = tf.memory().numTensors;
    const fast = await gradientsOf(await FastBackend.open(context, runtime));

    expect(tf.memory().numTensors).toBe(tensors);
    for (const name of Object.keys(plain)) {
      expect(Math.max(...plain[name].map(Math.abs))).toBeGreaterThan(1e-3);
      expect([...fast[name]]).toEqual([...plain[name]].map((value) => expect.closeTo(value, 4)));
    }
  });

  test("the exported model has the trainer's scores and attributions", async () => {
    await selectTensorFlow('default');
    const { batch, vectors, context, rows, ...setup } = setUp(4, 400);
    const backend = await FastBackend.open(context, runtime);
    const inLoss = await backend.forward(batch, vectors, (...network) =>
      attributions(...network, { kind, path: context.path, slopeFloor: 0 }).arraySync(),
    );
    const learner = await Learner.open(
      { ...setup, kind, settings: settingsFor(parseRecipe({ data: ['x'] }), 1) },
      'default',
      runtime,
    );
    const { logits } = await learner.read(rows);

    const manifest = {
      kind: 'cnn',
      labels,
      head: kind,
      thresholds: [0.5, 0.5, 0.5],
      languages: ['en'],
      card: {},
    };
    const model = await loadModel(
      encodeCnn({ reader: setup.words.reader, weights: learner.weights() }, manifest),
    );
    const served = await model.explain(texts, { label: 'b' });
    // The file's embeddings are rounded to eight bits.
    served.forEach(({ scores }, row) =>
      expect(Object.values(scores)).toEqual(
        [...toProbabilities(logits[row], kind)].map((score) => expect.closeTo(score, 2)),
      ),
    );
    expect(batch.constraints.length).toBeGreaterThan(5);
    batch.constraints.forEach(({ text, tokens }, index) => {
      const blame = tokens.reduce((sum, token) => sum + served[text].explanations.ig.tokens[token].weight, 0);
      expect(inLoss[index][1]).toBeCloseTo(blame, 2);
    });
    await Promise.all([backend, learner, model].map((opened) => opened.release()));
  });
});
