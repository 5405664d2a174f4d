import { gzipSync } from 'node:zlib';
import { METHODS } from '../../core/explainers/index.js';
import { lexiconSection, polarWords, readLexicon } from '../../trainer/lexicon.js';
import { scratchFiles } from '../support/files.js';
import { moodModel, wordModel } from '../support/word-model.js';

const file = scratchFiles();
const read = (content: string | Buffer) => readLexicon(file('lexicon', content));

// Made-up rows in SentiWordNet's form.
const FILE = `# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss
a\t01\t0.75\t0\tgreat#1 first_rate#1\tvery good
a\t02\t0\t0.375\tgreat#2 Awful#1\t"too large
\t\t\t\t#\t
`;

test('senses are averaged by rank, however the file was saved', async () => {
  const wanted = new Map([
    ['great', 0.375],
    ['first rate', 0.75],
    ['awful', -0.375],
  ]);
  for (const content of [FILE, gzipSync(FILE), `\ufeff\r\n${FILE.replaceAll('\n', '\r\n')}`, FILE.slice(2)]) {
    expect(await read(content)).toEqual(wanted);
  }
});

test.each([
  ['word,score\ngood,1\n', /line 1: "word,score" is not a SentiWordNet row/],
  [`${FILE}a\t03\t2\t0\tgood#1\tgloss\n`, /line 5/],
  [`${FILE}a\t03\t\t0\tgood#1\tgloss\n`, /line 5/],
  [`${FILE}a\t03\t1\t0\tgood\tgloss\n`, /line 5/],
  ['# nothing\n', /has no SentiWordNet rows/],
])('a bad file names the cause', (content, message) => expect(read(content)).rejects.toThrow(message));

test('inflected forms get the polarity of their lemma', () => {
  const lexicon = new Map(
    Object.entries({ hate: -0.75, hat: 0, happy: 0.5, sad: -0.25, bore: -0.5, boring: -0.125 }),
  );
  const vocabulary = ['hated', 'hates', 'hats', 'happiest', 'sadder', 'boring', 'constructor'];
  expect(lexiconSection(lexicon, vocabulary)).toEqual({
    credit: expect.stringContaining('CC BY-SA 3.0'),
    words: ['hated', 'hates', 'happiest', 'sadder', 'boring'],
    polarities: [-0.75, -0.75, 0.5, -0.25, -0.125],
  });
  expect(polarWords(lexicon, vocabulary)).toEqual({ positive: ['happiest'], negative: ['hated', 'hates'] });
});

describe('a model that carries a lexicon', () => {
  const polarities = new Map(Object.entries({ great: 0.5, awful: -0.5, nice: -0.25 }));
  const sections = { lexicon: lexiconSection(polarities, [...polarities.keys()]) };

  test.each(METHODS)('gives polarity and coherence with %s', async (method) => {
    const model = await moodModel(sections);
    const results = await model.explain(['a GREAT film', 'awful', 'nice', 'okay', ''], { methods: [method] });
    const explanations = results.map((result) => result.explanations[method]!);
    expect(explanations[0].tokens.map(({ polarity }) => polarity)).toEqual([0, 0.5, 0]);
    expect(explanations.map(({ coherence }) => coherence)).toEqual([1, 1, -1, null, null]);
    await model.release();
  });

  test('expects negative words to raise a negative class', async () => {
    const manifest = { labels: ['negative', 'positive'], head: 'softmax' as const };
    const model = await wordModel({ awful: [2, 0] }, [0, 0], manifest, sections);
    expect((await model.explain(['awful']))[0].explanations.ig).toMatchObject({
      label: 'negative',
      coherence: 1,
    });
    await model.release();
  });

  test('is refused when the section is damaged', () =>
    expect(moodModel({ lexicon: { ...sections.lexicon, polarities: [] } })).rejects.toThrow(
      /"lexicon" metadata/,
    ));
});

test('other models give neither', async () => {
  const model = await moodModel();
  expect(JSON.stringify(await model.explain(['great']))).not.toMatch(/polarity|coherence/);
  await model.release();
});
