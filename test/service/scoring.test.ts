import { METHODS } from '../../core/explainers/index.js';
import { loadModel } from '../../core/index.js';
import { expectToMatchSchema, spec } from '../support/openapi.js';
import { startServer, type TestServer } from '../support/server.js';
import { tinyModel } from '../support/tiny-model.js';

const PREDICT = '/v1/models/toxicity/predict';
const EXPLAIN = '/v1/models/toxicity/explain';
const ODD_TEXTS = [
  ...['', '   ', '?!?', '🙂', 'moron', 'a fine day for a parking fine', 'one\r\ntwo', 'lone \ud83d idiot'],
  ...['👩‍👩‍👧 naïve İstanbul ﬁsh idiot', 'constructor __proto__ <script> =1+1'],
];

let server: TestServer;
beforeAll(async () => void (server = await startServer({ args: ['--workers', '2'] })));
afterAll(() => server.stop());

test('answers as the library does, and names the version', async () => {
  const model = await loadModel(tinyModel());
  const predicted = await server.post(PREDICT, { texts: ODD_TEXTS });
  const explained = await server.post(EXPLAIN, { texts: ODD_TEXTS, label: 'insult' });
  expect(predicted.body).toEqual({
    model: { name: 'toxicity', version: model.version },
    results: await model.predict(ODD_TEXTS),
  });
  expect(explained.body.results).toEqual(await model.explain(ODD_TEXTS, { label: 'insult' }));
  expectToMatchSchema('PredictReply', predicted.body);
});

test('every method of the core is in the document, and explains odd texts with true offsets', async () => {
  expect(spec.components.schemas.Method.enum.toSorted()).toEqual(METHODS.toSorted());
  const { body, text } = await server.post(EXPLAIN, { texts: ODD_TEXTS, methods: METHODS });
  expectToMatchSchema('ExplainReply', body);
  for (const [index, { explanations }] of body.results.entries()) {
    for (const token of METHODS.flatMap((method) => explanations[method].tokens)) {
      expect(ODD_TEXTS[index].slice(token.start, token.end)).toBe(token.text);
    }
  }
  expect((await server.post(EXPLAIN, { texts: ODD_TEXTS, methods: METHODS })).text).toBe(text);
});

test('requests that share a batch get the bytes that they get alone, and only their own faults', async () => {
  const requests = Array.from({ length: 60 }, (_, index) => ({
    path: [PREDICT, EXPLAIN, '/v1/models/sentiment/predict', EXPLAIN][index % 4],
    body: {
      texts: Array.from({ length: 1 + (index % 3) }, (_, at) => `you are ${'very '.repeat(index + at)}nice`),
      label: index % 8 === 3 ? 'no such label' : undefined,
    },
  }));
  const together = await Promise.all(requests.map(({ path, body }) => server.post(path, body)));
  for (const [index, { path, body }] of requests.entries()) {
    expect(together[index].status).toBe(body.label ? 422 : 200);
    expect(together[index].text).toBe((await server.post(path, body)).text);
  }
});

test('a request at the limits is answered whole and in order', async () => {
  const texts = Array.from({ length: 256 }, (_, index) => `${'nice '.repeat(index * 10)}day`);
  texts[7] = 'é '.repeat(34_133) + 'a';
  const { body } = await server.post(EXPLAIN, { texts });
  expect(body.results.map((result: any) => result.explanations.ig.tokens.at(-1).end)).toEqual(
    texts.map((text) => text.length),
  );
});

test('neighbors', async () => {
  const { body } = await server.get('/v1/models/toxicity/neighbors?word=idiot&limit=3');
  expectToMatchSchema('NeighborsReply', body);
  expect(body.neighbors).toEqual(await (await loadModel(tinyModel())).neighbors('idiot', 3));
});

test('lists the models with their cards, versions and device', async () => {
  const { body } = await server.get('/v1/models');
  expectToMatchSchema('ModelList', body);
  expect(body.device).toBe('cpu');
  expect(body.models.map(({ name }: any) => name)).toEqual(['sentiment', 'toxicity']);
  expect((await server.get('/v1/models/toxicity')).body).toEqual(body.models[1]);
});

test.each([
  [PREDICT, {}, 400, 'text', /exactly one/],
  [PREDICT, { text: 'a', texts: ['b'] }, 400, 'text', /exactly one/],
  [PREDICT, undefined, 400, 'text', /object/],
  [PREDICT, ['a'], 400, 'text', /object/],
  [PREDICT, '{"text": ', 400, 'body', /JSON/],
  [PREDICT, { text: 1 }, 400, 'text', /string/],
  [PREDICT, { texts: ['a', null] }, 400, 'texts[1]', /string/],
  [PREDICT, { texts: Array(257).fill('a') }, 400, 'texts', /256/],
  [PREDICT, { text: 'a', txt: 'a' }, 400, 'txt', /text, texts/],
  [PREDICT, { texts: ['a', 'é'.repeat(60_000)] }, 413, 'texts[1]', /120000 bytes/],
  [PREDICT, { texts: Array(30).fill('a'.repeat(90_000)) }, 413, 'body', /2097152 bytes/],
  [EXPLAIN, { text: 'a', methods: ['shap'] }, 400, 'methods[0]', /ig, lime/],
  [EXPLAIN, { text: 'a', lime: { samples: -1 } }, 400, 'lime.samples', />=/],
  [EXPLAIN, { text: 'a', label: 'constructor' }, 422, 'label', /toxic, severe_toxic/],
  [`${PREDICT}?version=0123456789abcdef`, { text: 'a' }, 404, 'version', /no version/],
  [`${PREDICT}?verison=1`, { text: 'a' }, 400, 'verison', /version/],
  ['/v1/models/constructor/predict', { text: 'a' }, 404, 'name', /sentiment, toxicity/],
  ['/v1/models/..%2Fx/predict', { text: 'a' }, 400, 'name', /lower-case/],
  ['/v1/models/%E0/predict', { text: 'a' }, 400, undefined, /decode/],
  ['/v1/models', {}, 405, undefined, /GET/],
  ['/v2', {}, 404, undefined, /route/],
])('bad request %# to %s names the field and the cause', async (path, request, status, field, cause) => {
  const { body, headers } = await server.post(path, request);
  expect(headers.get('content-type')).toBe('application/problem+json');
  expectToMatchSchema('Problem', body);
  expect([body.status, body.field]).toEqual([status, field]);
  expect(body.detail).toMatch(cause);
});
