import { once } from 'node:events';
import { connect } from 'node:net';
import fc from 'fast-check';
import { METHODS } from '../../core/explainers/index.js';
import { expectToMatchSchema } from '../support/openapi.js';
import { startServer, type TestServer } from '../support/server.js';

const REPLIES = {
  '/v1/models/toxicity/predict': 'PredictReply',
  '/v1/models/sentiment/explain': 'ExplainReply',
  '/v1/moderate': 'ModerateReply',
};

let server: TestServer;
beforeAll(async () => void (server = await startServer()));
afterAll(() => server.stop());

const route = fc.constantFrom(...(Object.keys(REPLIES) as (keyof typeof REPLIES)[]));
const unit = fc.oneof(
  fc.integer({ min: 0, max: 0xffff }).map(String.fromCharCode),
  fc.constantFrom(...'ab <&;*'),
);
const text = fc.oneof(fc.string({ unit }), fc.string({ unit: 'grapheme' }), fc.lorem());
const key = fc.constantFrom('toxic', 'positive', '__proto__', 'constructor', 'a/b~', '0', '');
const mostly = (sound: fc.Arbitrary<unknown>) =>
  fc.oneof({ arbitrary: sound, weight: 9 }, { arbitrary: fc.jsonValue({ maxDepth: 2 }), weight: 1 });
const some = (fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record(Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, mostly(value)])), {
    requiredKeys: [],
  });
const share = fc.double({ min: 0, max: 1 });

const options = {
  '/v1/models/toxicity/predict': fc.dictionary(key, text, { maxKeys: 1 }),
  '/v1/models/sentiment/explain': some({
    methods: fc.subarray(METHODS),
    label: fc.oneof(fc.constant('positive'), key),
    ig: some({ steps: fc.nat(1100) }),
    lime: some({ samples: fc.nat(200), seed: fc.nat(), positions: fc.boolean() }),
    counterfactual: some({ threshold: share }),
  }),
  '/v1/moderate': some({
    policy: some({
      thresholds: fc.dictionary(key, some({ review: share, block: share }), { maxKeys: 1 }),
      block: fc.array(text, { maxLength: 2 }),
      ignore: fc.array(text, { maxLength: 2 }),
    }),
  }),
};
const input = fc.oneof(fc.record({ text: mostly(text) }), fc.record({ texts: mostly(fc.array(text)) }));

async function expectSoundAnswer(path: keyof typeof REPLIES, body: unknown, query = '') {
  const answer = await server.post(path + query, body);
  expect(answer.status).toBeLessThan(500);
  expectToMatchSchema(answer.status === 200 ? REPLIES[path] : 'Problem', answer.body);
  return answer.status;
}

test.each(Object.keys(REPLIES) as (keyof typeof REPLIES)[])('nearly sound requests to %s', async (path) => {
  const statuses = new Set();
  const property = fc.asyncProperty(input, options[path], async (texts, rest) => {
    statuses.add(await expectSoundAnswer(path, { ...texts, ...rest }));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect([...statuses]).toEqual(expect.arrayContaining([200, 400]));
});

test('any bytes as the body, and any query', async () => {
  const body = fc.oneof(fc.uint8Array(), fc.json(), fc.constant('['.repeat(200_000) + ']'.repeat(200_000)));
  const query = fc.oneof(fc.constant(''), fc.webQueryParameters(), fc.constant('version=a&version=b'));
  const property = fc.asyncProperty(route, body, query, async (path, bytes, parameters) => {
    await expectSoundAnswer(path, bytes, `?${parameters}`);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('damaged HTTP gets no 5xx, and the service stays up', async () => {
  const header = fc.constantFrom(
    ...[
      'content-encoding: gzip',
      'content-encoding: br',
      'content-encoding: x',
      'transfer-encoding: chunked',
    ],
    ...[
      'content-type: a/b; charset=utf-16',
      'content-type: a/b; charset=x',
      'content-type: ;',
      'expect: 100-continue',
    ],
  );
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 2 });
  const property = fc.asyncProperty(route, header, damage, async (path, line, edits) => {
    const head = `POST ${path} HTTP/1.1\r\nhost: a\r\nconnection: close\r\n${line}\r\ncontent-length: 12`;
    const bytes = Buffer.from(`${head}\r\n\r\n{"text":"a"}`);
    for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
    const socket = connect(Number(new URL(server.url).port), '127.0.0.1').setTimeout(200, () => socket.end());
    let answer = '';
    socket.on('data', (chunk) => (answer += chunk)).write(bytes);
    await once(socket, 'close');
    expect(answer).not.toMatch(/HTTP\/1\.1 5/);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
  expect((await server.get('/readyz')).status).toBe(200);
});
