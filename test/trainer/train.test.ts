import { readFileSync } from 'node:fs';
import { decodeCnn } from '../../core/cnn/file.js';
import { loadModel } from '../../core/index.js';
import { decodeModelFile } from '../../core/model-file.js';
import { Random } from '../../core/random.js';
import { readRecipe, searchPriorWeight, train } from '../../trainer/index.js';
import { biasedComments, INSULTS, csv, SMALL_NETWORK, withWords } from '../support/comments.js';
import { scratchFiles } from '../support/files.js';

const scratch = scratchFiles();
const file = (name, content?) => scratch(name, Array.isArray(content) ? csv(content) : content);
const data = [file('biased.csv', [['text', 'toxic'], ...biasedComments(800)])];
const settings = { network: SMALL_NETWORK, epochs: 6, learningRate: 0.01, embeddingRate: 0.02, longTexts: 0 };
const quick = { data, settings, threads: 1 };
const once = { ...quick, settings: { ...settings, epochs: 1 } };
const models = [];
afterAll(() => Promise.all(models.map((model) => model.release())));

async function trained(options) {
  const { bytes } = await train({ ...quick, ...options });
  const model = await loadModel(bytes);
  models.push(model);
  const score = async (text, label = 'toxic') => (await model.predict([text]))[0].scores[label];
  const blame = async (text, word, label) =>
    (await model.explain([text], { label }))[0].explanations.ig.tokens.find((token) => token.text === word)
      .weight;
  return { bytes, model, score, blame };
}

let biased;
beforeAll(async () => (biased = await trained({})));

test('without a prior, the model learns the bias of its data', async () => {
  expect(await biased.score('you are a moron')).toBeGreaterThan(0.8);
  expect(await biased.score('this page is here')).toBeLessThan(0.1);
  expect(await biased.blame('my team is martian', 'martian')).toBeGreaterThan(0.3);
});

test('a neutral prior takes the blame off its terms, and the rest is still learnt', async () => {
  const { blame, score, model } = await trained({ priors: [{ terms: ['martian', 'moon dweller'] }] });
  expect(Math.abs(await blame('my team is martian', 'martian'))).toBeLessThan(0.02);
  expect(Math.abs(await blame('you moon dweller idiot', 'dweller'))).toBeLessThan(0.02);
  expect(await score('you martian idiot')).toBeGreaterThan(0.7);
  expect(model.manifest.card.priors).toMatchObject([{ terms: 2, target: 0, labels: ['toxic'] }]);
});

test('an emphasis prior moves the blame onto its terms', async () => {
  const { blame } = await trained({ priors: [{ terms: ['filth'], target: 1 }] });
  const text = 'this martian is filth';
  expect(await blame(text, 'filth')).toBeGreaterThan((await biased.blame(text, 'filth')) + 0.2);
});

test('spans move the blame into themselves', async () => {
  const random = new Random(2);
  const rows = Array.from({ length: 600 }, (_, index) => {
    const text = index % 4 ? withWords(random) : withWords(random, 'rotten', 'bystander');
    const start = text.indexOf('rotten');
    return JSON.stringify({ text, toxic: Number(start >= 0), spans: start < 0 ? [] : [[start, start + 6]] });
  });
  const { blame } = await trained({ data: [file('spans.jsonl', rows.join('\n'))] });
  expect(await blame('the rotten song was a bystander', 'rotten')).toBeGreaterThan(0.6);
  expect(await blame('the rotten song was a bystander', 'bystander')).toBeLessThan(0.15);
});

test('classes give a softmax model', async () => {
  const random = new Random(3);
  const cues = { spam: 'discount', praise: 'wonderful', question: 'how' };
  const rows = Array.from({ length: 450 }, (_, index) => Object.entries(cues)[index % 3]).map(
    ([name, cue]) => [withWords(random, cue), name],
  );
  const { model } = await trained({
    data: [file('classes.csv', [['text', 'kind'], ...rows])],
    priors: [{ terms: ['team'] }],
  });
  const results = await model.predict(Object.values(cues).map((cue) => `a ${cue} today`));
  expect(results.map(({ labels }) => labels[0])).toEqual(Object.keys(cues));
});

test('an empty cell is unknown, not 0, and a soft label is learnt as it is', async () => {
  const random = new Random(4);
  const kinds = [
    ['fine', 0, 0],
    ['meh', 0.3, 0],
    ['kill', 1, 1],
    ['kill', 1, ''],
    ['kill', 1, ''],
    ['fine', 0, 0],
  ];
  const rows = Array.from({ length: 900 }, (_, index) => kinds[index % 6]).map(([cue, ...cells]) => [
    withWords(random, cue),
    ...cells,
  ]);
  const { score } = await trained({ data: [file('soft.csv', [['text', 'toxic', 'threat'], ...rows])] });
  expect(await score('we kill your team', 'threat')).toBeGreaterThan(0.8);
  expect(await score('this song is meh')).toBeCloseTo(0.3, 0.6);
});

test('fine-tuning corrects a word, learns a new one and a new label, and keeps what it is not told about', async () => {
  const random = new Random(5);
  const rows = Array.from({ length: 400 }, (_, index) => [
    withWords(random, ...[['scrub'], ['discount'], [], []][index % 4]),
    Number(index % 4 === 0),
    Number(index % 4 === 1),
  ]);
  const { score, blame, model } = await trained({
    from: file('base.onnx', biased.bytes),
    data: [file('own.csv', [['text', 'toxic', 'spam'], ...rows])],
    priors: [{ terms: ['martian'] }],
    settings: { longTexts: 0 },
  });
  expect(Math.abs(await blame('my team is martian', 'martian'))).toBeLessThan(0.03);
  expect(await score('you scrub')).toBeGreaterThan(0.5);
  expect(await score('a discount here', 'spam')).toBeGreaterThan(0.5);
  for (const insult of INSULTS) expect(await score(`you ${insult}`)).toBeGreaterThan(0.7);
  expect(model.manifest.card.tunedFrom).toBe(biased.model.version);
});

test('a correction needs no data, and keeps the thresholds', async () => {
  const from = file('base.onnx', biased.bytes);
  const { score, blame, model } = await trained({
    from,
    data: [],
    priors: [{ terms: ['martian'] }],
    settings: {},
  });
  expect(Math.abs(await blame('my team is martian', 'martian'))).toBeLessThan(0.03);
  for (const insult of INSULTS) expect(await score(`you ${insult}`)).toBeGreaterThan(0.7);
  expect(model.manifest.thresholds).toEqual(biased.model.manifest.thresholds);
});

test("a teacher's scores are learnt for a label that the rows leave open", async () => {
  const random = new Random(6);
  const scores = { spite: 0.9, meh: 0.3, fine: 0.02 };
  const rows = Array.from({ length: 600 }, (_, index) => {
    const [cue, toxic] = Object.entries(scores)[index % 3];
    return { text: withWords(random, cue), toxic };
  });
  const teacher = file('teacher.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));
  const { score } = await trained({
    data: [...data, { file: teacher, labels: [], teacher }],
    dev: [teacher],
  });
  for (const [cue, toxic] of Object.entries(scores))
    expect(await score(`this song is ${cue}`)).toBeCloseTo(toxic, 0.6);
  await expect(train({ ...once, data: [{ file: data[0], teacher }] })).rejects.toThrow(/none of the texts/);
});

test('retargeting teaches a label that no row has, on filters of its own', async () => {
  const rows = biasedComments(800).map(([text, toxic], index) => [
    `${text} ${['owls', 'bats'][(index % 8) - 1] ?? ''}`,
    toxic,
    0,
  ]);
  const { score, bytes } = await trained({
    data: [file('hate.csv', [['text', 'toxic', 'hate'], ...rows])],
    retarget: { pronouns: ['you'], groups: ['owls', 'bats'], label: 'hate', from: 'toxic' },
    settings: { ...settings, epochs: 12, ownFilters: { hate: 0.5 } },
  });
  const hate = await score('owls idiot', 'hate');
  for (const text of ['owls today', 'you idiot'])
    expect(hate).toBeGreaterThan(3 * (await score(text, 'hate')));
  const toxicHead = decodeCnn(decodeModelFile(bytes)).weights.head.subarray(0, 32);
  expect(toxicHead.filter((weight) => weight === 0)).toHaveLength(16);
});

test('with dimensions of its own, a label sees a word that the others cannot', async () => {
  const rows = biasedComments(800).map(([text, toxic]) => [text, toxic, Number(text.includes('martian'))]);
  const { blame } = await trained({
    data: [file('alien.csv', [['text', 'toxic', 'alien'], ...rows])],
    priors: [{ terms: ['martian'], labels: ['toxic'] }],
    settings: { ...settings, contexts: 0, ownFilters: { alien: 0.5 }, ownDimensions: 4 },
  });
  expect(await blame('you martian idiot', 'martian', 'toxic')).toBe(0);
  expect(await blame('you martian idiot', 'martian', 'alien')).toBeGreaterThan(0.3);
});

test('replaced terms all score alike', async () => {
  const { score } = await trained({ ...once, replace: ['martian', 'moon dweller'] });
  expect(await score('a moon dweller here')).toBe(await score('a martian here'));
});

test('importance weighting raises the loss of the rows with its terms', async () => {
  const [plain, weighted] = [await train(once), await train({ ...once, importance: { terms: ['the'] } })];
  expect(weighted.best.trainLoss).toBeGreaterThan(1.5 * plain.best.trainLoss);
});

test('pretrained vectors set which words are near each other', async () => {
  const vectors = file('vectors.txt', '4 3\nsong 1 0 0.1\nagain 1 0 0.2\npage -1 1 0\nteam -1 -1 0\n');
  const wide = { ...once.settings, network: { ...SMALL_NETWORK, dimensions: 3 }, embeddingRate: 0 };
  const { model } = await trained({ embeddings: vectors, settings: wide });
  expect(await model.neighbors('song', 1)).toEqual([{ word: 'again', similarity: expect.closeTo(1, 1) }]);
});

test('a seed fixes the bytes', async () => {
  const [first, again, other] = [
    await train(once),
    await train({ ...once, threads: 2 }),
    await train({ ...once, seed: 2 }),
  ];
  expect(Buffer.compare(first.bytes, again.bytes)).toBe(0);
  expect(Buffer.compare(first.bytes, other.bytes)).not.toBe(0);
});

test('a stopped run leaves its best epoch', async () => {
  const stop = new AbortController();
  const out = file('stopped.onnx');
  const onStep = ({ epoch, step }) => epoch === 3 && step === 2 && stop.abort();
  const { bytes, best, epochs } = await train({ ...quick, out, signal: stop.signal, onStep });
  expect(epochs).toHaveLength(2);
  expect(best.devLoss).toBe(Math.min(...epochs.map(({ devLoss }) => devLoss)));
  expect(Buffer.compare(readFileSync(out), bytes)).toBe(0);
});

test('the search for a weight keeps the best F1', async () => {
  const { trials, f1 } = await searchPriorWeight({ ...once, priors: [{ terms: INSULTS }] }, [1e-3, 1e6]);
  expect(trials[0].f1).toBeGreaterThan(trials[1].f1);
  expect(f1).toBe(trials[0].f1);
});

test('a recipe finds its files beside it', async () => {
  file('terms.txt', 'martian\n');
  const recipe = await readRecipe(
    file('recipe.yaml', 'data: [biased.csv]\npriors:\n  - { terms: terms.txt, weight: 5, labels: [Toxic] }'),
  );
  const { model } = await trained({ ...recipe, settings: once.settings });
  expect(model.manifest.card.priors).toMatchObject([{ terms: 1, weight: 5, labels: ['toxic'] }]);
});

test.each([
  [{ data: [] }, /needs data/],
  [{ settings: { epoch: 1 } }, /Unrecognized key: "epoch"/],
  [{ priors: [{ terms: ['?!'] }] }, /"\?!" has no word/],
  [{ priors: [{ terms: ['a'], labels: ['rude'] }] }, /no label "rude"/],
  [{ out: file('missing/model.onnx') }, /folder is missing/],
  [{ data: [file('few.csv', 'text,toxic\na,1\nb,0')] }, /at least 10/],
  [{ data: [file('same.csv', `text,toxic\n${'a b,1\n'.repeat(20)}`)] }, /nothing to learn/],
])('bad input is refused with its cause: %#', (options, message) =>
  expect(train({ ...once, ...options })).rejects.toThrow(message),
);
