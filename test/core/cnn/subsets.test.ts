import fc from 'fast-check';
import { encodeCnn } from '../../../core/cnn/file.js';
import { PADDING_WORD, Reader } from '../../../core/cnn/reader.js';
import { Layout, quantize } from '../../../core/cnn/weights.js';
import type { Network, Passage, Subsets } from '../../../core/contracts.js';
import { loadModel } from '../../../core/load.js';
import { Random } from '../../../core/random.js';
import { TINY_WORDS, tinyModel } from '../../support/tiny-model.js';

const { network } = await loadModel(tinyModel());
afterAll(() => network.release());

function randomCase(on: Network, length: number, variants: number, seed: number) {
  const random = new Random(seed);
  const words = [...TINY_WORDS.filter((word) => word.length > 1), 'unheard', 'outlandish'];
  const passage = on.read(Array.from({ length }, () => random.pick(words)).join(' '));
  const features = 1 + random.below(Math.max(1, length));
  const featureOf = Int32Array.from(passage.tokens, () => random.below(features));
  const masks = new Uint8Array(variants * features);
  for (let row = 0; row < masks.length; row += features) {
    const share = random.next();
    for (let at = row; at < row + features; at++) masks[at] = Number(random.next() < share);
  }
  return { passage, subsets: { featureOf, features, masks } };
}

async function expectPlainScores(
  on: Network,
  { passage, subsets }: { passage: Passage; subsets: Subsets },
  label = 1,
) {
  const { featureOf, features, masks } = subsets;
  const scores = await on.scoreSubsets(passage, subsets, label);
  const variants = Array.from({ length: masks.length / features }, (_, row) => ({
    ...passage,
    tokens: passage.tokens.filter((_, token) => masks[row * features + featureOf[token]]),
  }));
  const plain = await on.score(variants);
  expect(scores).toHaveLength(plain.length);
  expect(Math.max(0, ...plain.map((all, row) => Math.abs(all[label] - scores[row])))).toBeLessThan(1e-5);
}

test('each variant scores as the text without its words does', async () => {
  const sizes = [fc.nat(40), fc.nat(300), fc.nat()] as const;
  await fc.assert(
    fc.asyncProperty(...sizes, (length, variants, seed) =>
      expectPlainScores(network, randomCase(network, length, variants, seed)),
    ),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ['more variants than one plan holds', 9, 10_001],
  ['a long text with many variants', 300, 1500],
  ['the longest text', 20_000, 20],
])('%s', (_, length, variants) => expectPlainScores(network, randomCase(network, length, variants, 2)));

test('a softmax head', async () => {
  const model = await loadModel(tinyModel({ labels: ['a', 'b', 'c'], head: 'softmax' }));
  await expectPlainScores(model.network, randomCase(model.network, 20, 200, 3), 2);
  await model.release();
});

test('the narrowest and the widest filters, some of which the label does not read', async () => {
  const random = new Random(4);
  const draw = (length: number) => Float32Array.from({ length }, () => random.next() - 0.5);
  const reader = new Reader({ vocabulary: [PADDING_WORD, ...TINY_WORDS], buckets: 8, replaced: [] });
  const layout = new Layout({ dimensions: 4, widths: [1, 8], filtersPerWidth: 20 });
  const embeddings = quantize(draw(reader.rows * 4).fill(0, 0, 4), 4);
  const weights = {
    layout,
    embeddings,
    kernels: draw(layout.columns * 4),
    biases: draw(40),
    // Five places are read in neither width, which is enough for some to be left out.
    head: draw(40).map((weight, filter) => (filter % 4 === 1 || [2, 28].includes(filter) ? 0 : weight)),
    headBiases: draw(1),
  };
  const model = await loadModel(
    encodeCnn(
      { reader, weights },
      { kind: 'cnn', labels: ['a'], head: 'sigmoid', thresholds: [0.5], languages: [], card: {} },
    ),
  );
  await expectPlainScores(model.network, randomCase(model.network, 30, 500, 5), 0);
  await model.release();
});

test('overlapping calls do not disturb each other', async () => {
  await Promise.all(
    [7, 8, 9].map((seed) => expectPlainScores(network, randomCase(network, seed * 10, 400, seed))),
  );
});
