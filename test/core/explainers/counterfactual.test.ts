import fc from 'fast-check';
import { textWithout } from '../../../core/explainers/without.js';
import { loadModel } from '../../../core/load.js';
import { TINY_WORDS, tinyModel } from '../../support/tiny-model.js';
import { insultModel, moodModel, wordModel } from '../../support/word-model.js';

const [insults, moods] = [await insultModel(), await moodModel()];
afterAll(() => Promise.all([insults.release(), moods.release()]));

async function edit(model, text, counterfactual = {}, label?: string) {
  const [{ explanations }] = await model.explain([text], {
    methods: ['counterfactual'],
    counterfactual,
    label,
  });
  const { tokens, ...rest } = explanations.counterfactual;
  return { ...rest, marked: tokens.filter(({ weight }) => weight === 1).map((token) => token.text) };
}

test('only the words that have to go are marked, repeats and hidden ones too', async () => {
  expect(await edit(insults, 'You silly idiot, what a moron. Idiot!')).toMatchObject({
    found: true,
    threshold: 0.5,
    marked: ['idiot', 'moron', 'Idiot'],
    text: 'You silly, what a.!',
  });
});

test('a lower threshold takes more words', async () => {
  expect(await edit(insults, 'you silly idiot', { threshold: 0.1 })).toMatchObject({
    found: true,
    text: 'you',
  });
});

test('a text under the threshold needs no change, and a threshold out of reach marks nothing', async () => {
  expect(await edit(insults, 'a silly day')).toMatchObject({ found: true, marked: [], text: 'a silly day' });
  expect(await edit(insults, 'you idiot', { threshold: 0.001 })).toMatchObject({
    found: false,
    marked: [],
    text: 'you idiot',
  });
});

test('a long text loses only its insults', async () => {
  const friendly = Array.from({ length: 3000 }, (_, index) => `word${index}`).join(' ');
  expect(await edit(insults, `moron ${friendly} idiot`)).toMatchObject({ found: true, text: friendly });
});

test('a banded score leaves its band, from either side', async () => {
  expect(await edit(moods, 'a great film')).toMatchObject({ found: true, threshold: 0.6, marked: ['great'] });
  expect(await edit(moods, 'nice but awful')).toMatchObject({
    found: true,
    threshold: 0.4,
    marked: ['awful'],
  });
  expect(await edit(moods, 'nice but awful', { threshold: 0.7 })).toMatchObject({
    found: true,
    text: 'nice but',
  });
  expect(await edit(moods, 'an okay film')).toMatchObject({ found: false, marked: [] });
});

test('a softmax class has to lose to another, even when it starts below one half', async () => {
  const effects = { goal: [0.5, 0, 0], vote: [0, 0.3, 0] };
  const topics = await wordModel(effects, [0, 0, 0], {
    labels: ['sport', 'politics', 'other'],
    head: 'softmax',
  });
  const result = await edit(topics, 'a goal and a vote');
  expect(result).toMatchObject({ label: 'sport', found: true, marked: ['goal'] });
  expect(result.threshold).toBe((await topics.predict([result.text]))[0].scores.politics);
  expect(await edit(topics, 'a goal and a vote', {}, 'other')).toMatchObject({ found: true, marked: [] });
  await topics.release();
});

test('the score is that of the text given back', async () => {
  const model = await loadModel(tinyModel());
  const words = fc.array(fc.constantFrom(...TINY_WORDS, "it's", 'you,', '\n'), {
    maxLength: 60,
    size: 'max',
  });
  let edits = 0;
  const holds = async (list, share) => {
    const text = list.join(' ');
    const threshold = share * (await model.predict([text]))[0].scores.toxic;
    const result = await edit(model, text, { threshold });
    expect(result.score).toBe((await model.predict([result.text]))[0].scores.toxic);
    expect(result.found).toBe(result.score < threshold);
    edits += Number(result.marked.length > 0);
  };
  await fc.assert(fc.asyncProperty(words, fc.constantFrom(0.3, 0.6, 0.9), holds), { seed: 1, numRuns: 40 });
  expect(edits).toBeGreaterThan(10);
  await model.release();
});

test.each([
  ['a [bad] cat', 'a cat'],
  ['[bad] [bad] cat', 'cat'],
  ['a [bad] [bad]', 'a'],
  ['a [bad], cat', 'a, cat'],
  ['a [bad]\r\n  cat [bad] b', 'a\r\n  cat b'],
  ['a [bad].cat', 'a .cat'],
  ['a[bad] cat', 'a cat'],
  ['a  cat ', 'a  cat '],
])('the blanks of %j are tidied', (text, wanted) => {
  const ranges = [...text.matchAll(/\[bad\]/g)].map(({ index }) => ({ start: index, end: index + 5 }));
  expect(textWithout(text, ranges)).toBe(wanted);
});
