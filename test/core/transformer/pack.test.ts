import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { largestGap } from '../../../bench/transformer/agreement.js';
import { InputError, loadModel, type Model } from '../../../core/index.js';
import { createSession, Tensor } from '../../../core/onnx/session.js';
import { toProbabilities } from '../../../core/probability.js';
import { PACKAGE_ROOT } from '../../../core/shipped.js';
import { readExport } from '../../../core/transformer/export.js';
import { pack, type PackOptions } from '../../../core/transformer/pack.js';
import { PieceTokenizer } from '../../../core/transformer/tokenizer.js';
import { wordVectors } from '../../../core/transformer/word-vectors.js';
import {
  editGraph,
  editJson,
  exportOf,
  FAMILIES,
  scratchExports,
  tinyTransformer,
  TOXICITY_MAP,
} from '../../support/transformer.js';

const copyOf = scratchExports();
const runtime = { device: 'cpu', threads: 1 } as const;
const TEXTS = ['I love this movie!', 'I love this soup!', 'you are a worthless idiot'];
const scoresOf = async (model: Model, texts = TEXTS) =>
  (await model.predict(texts)).flatMap(({ scores }) => Object.values(scores));

test.each([
  ['bert', 'sigmoid', 6, 98],
  ['distilbert', 'softmax', 2, 98],
  ['roberta', 'softmax', 3, 96],
  ['xlm-roberta', 'sigmoid', 1, 96],
])('%s has a %s head, %i labels and a window of %i', async (family, head, labels, window) => {
  const { manifest, settings } = await pack(exportOf(family));
  expect([manifest.head, manifest.labels.length, settings.window]).toEqual([head, labels, window]);
  expect(manifest.card.unsupported).toBeUndefined();
});

test.each(FAMILIES)('stock ONNX Runtime runs a packed %s, whose last layer keeps one row', async (family) => {
  const { bytes, manifest } = await pack(exportOf(family));
  const tokenizer = await PieceTokenizer.open((await readExport(exportOf(family))).tokenizer);
  const ids = BigInt64Array.from(tokenizer.framed(await tokenizer.ids(TEXTS[0])), BigInt);
  const data: Record<string, BigInt64Array> = {
    input_ids: ids,
    attention_mask: ids.map(() => 1n),
    token_type_ids: ids.map(() => 0n),
  };
  const session = await createSession(bytes, runtime);
  const { logits } = await session.run(
    Object.fromEntries(session.inputNames.map((name) => [name, new Tensor(data[name], [1, ids.length])])),
  );
  const scores = [...toProbabilities(logits.data as Float32Array, manifest.head)];
  expect(largestGap(scores, await scoresOf(await loadModel(bytes), [TEXTS[0]]))).toBeLessThan(1e-6);
  // The feed-forward layer is 16 wide.
  expect(Buffer.from(bytes).includes('["batch",1,16]')).toBe(true);
});

test('the same export gives the same bytes, from onnx/ too, whatever padding its tokenizer was saved with', async () => {
  const dir = copyOf('roberta');
  mkdirSync(join(dir, 'onnx'));
  for (const name of ['model.onnx', 'model.onnx.data']) renameSync(join(dir, name), join(dir, 'onnx', name));
  const { bytes } = await pack(exportOf('roberta'));
  expect(Buffer.compare((await pack(dir)).bytes, bytes)).toBe(0);

  editJson(join(dir, 'tokenizer.json'), {
    truncation: { direction: 'Right', max_length: 4, strategy: 'LongestFirst', stride: 0 },
  });
  expect(await scoresOf(await loadModel((await pack(dir)).bytes))).toEqual(
    await scoresOf(await loadModel(bytes)),
  );
});

test('a config without label names gets the names that Transformers gives', async () => {
  const dir = copyOf('distilbert');
  editJson(join(dir, 'config.json'), { id2label: undefined });
  const { manifest, settings } = await pack(dir, { labelMap: { label_1: 'toxic' } });
  expect([manifest.labels, settings.flags]).toEqual([['LABEL_0', 'toxic'], [1]]);
});

test('moderation leaves out the labels of a sigmoid model that are not harmful', async () => {
  const { manifest } = await pack(exportOf('bert'), { labelMap: { toxicity: 'toxic', threat: 'female' } });
  expect(Object.keys(manifest.moderation!)).toEqual(['toxic', 'severe_toxic', 'obscene', 'insult']);
});

test('half embeddings keep the scores close, and IG', async () => {
  const [half, full] = [
    await tinyTransformer('bert', { halfEmbeddings: true }),
    await tinyTransformer('bert'),
  ];
  const gap = largestGap(await scoresOf(half), await scoresOf(full));
  expect(gap).toBeGreaterThan(0);
  expect(gap).toBeLessThan(2e-3);
  expect((await half.explain([TEXTS[0]]))[0].explanations.ig?.converged).toBe(true);
});

test('a quantised graph serves all but IG, and names the operators in the way', async () => {
  const [model, full] = [
    await tinyTransformer('bert', { graph: 'model_quantized.onnx' }),
    await tinyTransformer('bert'),
  ];
  await model.network.verify();
  await expect(model.explain(['a'])).rejects.toThrow(
    /does not support ig: .*DequantizeLinear.*MatMulInteger/,
  );
  const batch = await scoresOf(model);
  expect(largestGap(batch, await scoresOf(full))).toBeLessThan(0.1);
  expect(batch).toEqual((await Promise.all(TEXTS.map((text) => scoresOf(model, [text])))).flat());
  const [[nearest], [exact]] = [await model.neighbors('the', 1), await full.neighbors('the', 1)];
  expect(nearest.similarity).toBeCloseTo(exact.similarity, 1);
});

const config = (changes: object) => (dir: string) => editJson(join(dir, 'config.json'), changes);
const remove = (name: string) => (dir: string) => rmSync(join(dir, name));
const write = (name: string, text: string) => (dir: string) => writeFileSync(join(dir, name), text);
const weightsAt = (value: string) => (dir: string) =>
  editGraph(
    dir,
    ({ initializer }) =>
      (initializer.find((tensor) => tensor.externalData?.length)!.externalData![0].value = value),
  );

test.each<[RegExp, ((dir: string) => void) | PackOptions]>([
  [/is not a folder/, (dir) => rmSync(dir, { recursive: true })],
  [/has no config.json/, remove('config.json')],
  [/has no tokenizer.json/, remove('tokenizer.json')],
  [/has no model.onnx or onnx\/model.onnx/, remove('model.onnx')],
  [/has no model.onnx.data/, remove('model.onnx.data')],
  [/model.onnx.data is truncated/, (dir) => truncateSync(join(dir, 'model.onnx.data'), 100)],
  [/which is outside/, weightsAt('../elsewhere.data')],
  [/config.json cannot be read/, write('config.json', '{')],
  [/tokenizer cannot be loaded/, write('tokenizer.json', '{}')],
  [/Git LFS pointer/, write('model.onnx', 'version 1\noid sha256:0\nsize 1\n')],
  [/gives 3 logits/, config({ id2label: { 0: 'only' } })],
  [/regression/, config({ problem_type: 'regression' })],
  [/inputs are pixel_values/, (dir) => editGraph(dir, ({ input }) => (input[0].name = 'pixel_values'))],
  [
    /dynamic batch and sequence/,
    (dir) => editGraph(dir, ({ input }) => (input[0].type!.tensorType!.shape!.dim![1] = { dimValue: 128 })),
  ],
  [/no label "rude". It has neutral, toxic, spam/, { labelMap: { rude: 'toxic' } }],
  [/Two labels would be called "toxic"/, { labelMap: { spam: 'toxic' } }],
  [/does not run on 97 tokens/, { window: 97 }],
])('refuses with %s', async (message, fault) => {
  const dir = copyOf('roberta');
  if (typeof fault === 'function') fault(dir);
  const packing = pack(dir, typeof fault === 'function' ? {} : fault);
  await expect(packing).rejects.toThrow(message);
  await expect(packing).rejects.toThrow(InputError);
});

describe('an encoder with no classifier', () => {
  const dir = copyOf('distilbert');
  editGraph(dir, (graph) => {
    const input = graph.node.findLast(({ opType }) => opType === 'LayerNormalization')!.output;
    graph.node.push({ opType: 'Identity', input, output: ['last_hidden_state'] });
    graph.output = [{ name: 'last_hidden_state' }];
  });

  test('does not pack', () => expect(pack(dir)).rejects.toThrow(/not a text classifier/));

  test('gives word vectors, in order and whatever their company', async () => {
    const words = ['idiot', 'unheardof', 'soup', 'idiot'];
    const { dimensions, vectors } = await wordVectors(dir, words, runtime);
    const alone = await Promise.all(
      words.map(async (word) => [...(await wordVectors(dir, [word], runtime)).vectors]),
    );
    expect(dimensions).toBe(8);
    expect(largestGap([...vectors], alone.flat())).toBeLessThan(1e-6);
    expect(alone[0]).not.toEqual(alone[2]);
    await expect(wordVectors(exportOf('bert'), words, runtime)).rejects.toThrow(/not an encoder/);
  });
});

describe('the command', () => {
  const dir = copyOf('bert');
  const out = join(dir, 'packed.onnx');
  const run = (...args: string[]) =>
    spawnSync(
      process.execPath,
      [join(PACKAGE_ROOT, 'dist/cli/main.js'), 'pack', dir, '--out', out, ...args],
      { encoding: 'utf8' },
    );

  test.each([
    ['--label-map', 'toxicity'],
    ['--languages', 'english'],
    ['--label-map', 'rude=toxic'],
  ])('refuses %s %s, and writes nothing', (...args) => {
    expect(run(...args)).toMatchObject({ status: 1, stderr: expect.stringMatching(/^error: /) });
    expect(existsSync(out)).toBe(false);
  });

  test('does not write over the export', () => {
    const graph = join(dir, 'model.onnx');
    const before = readFileSync(graph);
    expect(run('--out', graph)).toMatchObject({ status: 1, stderr: expect.stringContaining('overwrite') });
    expect(readFileSync(graph).equals(before)).toBe(true);
  });

  test('writes a model with the mapped labels and the languages', async () => {
    const map = Object.entries(TOXICITY_MAP)
      .map((pair) => pair.join('='))
      .join();
    expect(run('--label-map', map, '--languages', 'EN, de')).toMatchObject({ status: 0, stdout: '' });
    expect((await loadModel(out)).manifest).toMatchObject({
      labels: ['toxic', 'severe_toxic', 'obscene', 'threat', 'insult', 'identity_hate'],
      languages: ['en', 'de'],
    });
  });
});
