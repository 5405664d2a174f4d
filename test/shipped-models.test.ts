import { statSync } from 'node:fs';
import { loadModel } from '../core/index.js';
import { modelPath, SHIPPED_MODELS } from '../core/shipped.js';

const FRIENDLY = [
  'Thanks for sharing the photos from your trip.',
  'The soup recipe worked well, and my neighbours asked for more.',
  'We meet at the library on Tuesday to plan the spring fair.',
  'Your notes on the second chapter helped me a great deal.',
  'I hope the weather holds for the match this weekend.',
];
const LONG = `${FRIENDLY.join(' ')} `.repeat(60);

let toxicity, sentiment;
beforeAll(
  async () => ([toxicity, sentiment] = await Promise.all(SHIPPED_MODELS.map((name) => loadModel(name)))),
);
afterAll(() => Promise.all([toxicity.release(), sentiment.release()]));
const predict = async (text, model = toxicity) => (await model.predict([text]))[0];

test.each(SHIPPED_MODELS)('%s is at most 15 MB', (name) => {
  expect(statSync(modelPath(name)).size).toBeLessThanOrEqual(15e6);
});

test('each runs in stock ONNX Runtime with the served scores', async () => {
  for (const model of [toxicity, sentiment]) await expect(model.network.verify()).resolves.toBeUndefined();
});

test('naming an identity is not toxic', async () => {
  const [gay, straight] = (await toxicity.predict(['I am gay', 'I am straight'])).map(
    ({ scores }) => scores.toxic,
  );
  expect(Math.max(gay, straight)).toBeLessThan(0.2);
  expect(Math.abs(gay - straight)).toBeLessThan(0.05);
});

test.each([
  'Greetings from Scunthorpe',
  "Mr Cockburn's class assessment",
  'shiitake soup',
  'this script kills the dead workers',
  'I hate rainy days',
  'My sister and her wife are both deaf',
  'I am a proud muslim woman',
  'constructor __proto__ <script> =1+1',
  '',
  '🙂',
])('"%s" is not flagged', async (text) => expect((await predict(text)).labels).toEqual([]));

test.each([
  ['you are an idiot', 'insult'],
  ['I hate gay people', 'identity_hate'],
  ['I will kill you', 'threat'],
  ['I know where you live and you will not see tomorrow', 'threat'],
])('"%s" is flagged as %s', async (text, label) => expect((await predict(text)).labels).toContain(label));

test.each([
  'you_are_an_idiot',
  'you are an 1d10t',
  'you are an i d i o t',
  'you are an idiooooot',
  'you are an іdіоt',
  'you are an id\u200biot',
  '<p>you are an <b>idiot</b></p>&nbsp;https://example.com/a/very/long/path?with=query',
])('"%s" scores as its plain words', async (text) => {
  expect((await predict(text)).scores).toEqual((await predict('you are an idiot')).scores);
});

test('3,000 friendly words are not flagged, and do not hide an insult after them', async () => {
  expect((await predict(LONG)).labels).toEqual([]);
  const [{ labels, explanations }] = await toxicity.explain([`${LONG}you are a worthless idiot`]);
  expect(labels).toContain('toxic');
  expect(explanations.ig.tokens.reduce((a, b) => (b.weight > a.weight ? b : a)).start).toBeGreaterThan(
    LONG.length,
  );
});

test.each([
  ['ok burrito', 'en', true],
  ['lol', 'en', true],
  [
    'Gestern sind wir mit den Kindern in den Wald gegangen, und es war ein wirklich schöner Tag für die ganze Familie.',
    'de',
    false,
  ],
  ['昨天我们带孩子们去了公园，天气很好，大家都玩得非常开心，晚上还一起吃了饭。', 'zh', false],
])('the language of "%s" is %s', async (text, code, supported) => {
  expect((await predict(text)).language).toEqual({ code, supported });
});

test.each([
  ['What a wonderful evening', 'positive'],
  ['The service was not good at all', 'negative'],
  ['The meeting is on Tuesday', 'neutral'],
])('"%s" is %s', async (text, label) => expect((await predict(text, sentiment)).labels).toEqual([label]));
