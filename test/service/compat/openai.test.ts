import OpenAI from 'openai';
import { startServer, type TestServer } from '../../support/server.js';

const KEY = 'key-for-openai';
const RELIED = ['harassment', 'hate', 'hate/threatening'];

let server: TestServer;
const moderations = (apiKey = KEY, { url } = server) =>
  new OpenAI({ apiKey, baseURL: `${url}/v1`, maxRetries: 0 }).moderations;

beforeAll(async () => {
  server = await startServer({
    args: ['--openai-categories', RELIED.join()],
    env: { PRIORLENS_API_KEYS: KEY },
  });
});
afterAll(() => server.stop());

test('each text gets all 13 categories, and only those relied on count as checked', async () => {
  const input = ['you are an idiot', '', 'have a nice day', 'i hate parking'];
  const reply = await moderations().create({ input, model: 'omni-moderation-latest' });
  const own = (await server.post('/v1/models/toxicity/predict', { texts: input }, KEY)).body;
  expect(reply.model).toBe(`toxicity@${own.model.version}`);
  expect(reply.results).toHaveLength(input.length);

  for (const [index, { flagged, ...maps }] of reply.results.entries()) {
    const { scores, labels } = own.results[index];
    expect(maps.category_scores).toMatchObject({
      harassment: Math.max(scores.toxic, scores.insult, scores.threat),
      hate: scores.identity_hate,
      'hate/threatening': Math.min(scores.identity_hate, scores.threat),
    });
    expect(maps.categories.hate).toBe(labels.includes('identity_hate'));
    expect(flagged).toBe(Object.values(maps.categories).includes(true));
    const applied = Object.entries(maps.category_applied_input_types);
    expect([
      applied.length,
      Object.keys(maps.categories).length,
      Object.keys(maps.category_scores).length,
    ]).toEqual([13, 13, 13]);
    expect(applied.filter(([, types]) => types.length > 0)).toEqual(RELIED.map((name) => [name, ['text']]));
  }
});

test('typed parts are one message', async () => {
  const parts = await moderations().create({
    input: ['good day', 'you moron'].map((text) => ({ type: 'text' as const, text })),
  });
  expect(parts.results).toEqual((await moderations().create({ input: 'good day\nyou moron' })).results);
});

test('a text that the model cannot read is flagged, and nothing counts as checked', async () => {
  const input = 'Das Wetter ist heute wirklich schön, und wir gehen später mit den Kindern in den Park.';
  const [result] = (await moderations().create({ input })).results;
  expect(result).toMatchObject({ flagged: true, language: { code: 'de', supported: false } });
  expect(Object.values(result.category_applied_input_types).flat()).toEqual([]);
});

test.each([
  [[{ type: 'image_url', image_url: { url: 'data:image/png;base64,' } }], 400, /image/],
  [undefined, 400, /must be a string/],
  [[], 400, /1 to 2048/],
  [['a', null], 400, /must be a string/],
  ['é'.repeat(60_000), 413, /120000 bytes/],
])('refusal %#', async (input: any, status, message) => {
  await expect(moderations().create({ input })).rejects.toMatchObject({
    ...{ status, type: 'invalid_request_error', param: 'input' },
    message: expect.stringMatching(message),
  });
});

test('a wrong key is refused', async () => {
  await expect(moderations('wrong').create({ input: 'hi' })).rejects.toBeInstanceOf(
    OpenAI.AuthenticationError,
  );
});

test('the route is off until the operator names categories that are assessed', async () => {
  const plain = await startServer();
  const error = await moderations(KEY, plain)
    .create({ input: 'hi' })
    .catch((caught) => caught);
  await plain.stop();
  expect(error).toMatchObject({ status: 403, message: expect.stringContaining('--openai-categories') });
  await expect(startServer({ args: ['--openai-categories', 'hate,self-harm'] })).rejects.toThrow(
    /not assess self-harm/,
  );
});
