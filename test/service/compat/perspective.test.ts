import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Discovery } from 'googleapis-common';
import { readDataset } from '../../../core/data/dataset.js';
import { TOXICITY_LABELS } from '../../../core/shipped.js';
import { toxicityOf } from '../../../service/compat/perspective/attributes.js';
import { sentencesOf } from '../../../service/compat/perspective/sentences.js';
import { eventually, startServer, type TestServer } from '../../support/server.js';
import { tinyModel } from '../../support/tiny-model.js';

const KEY = 'key-for-perspective';
const ANALYZE = '/v1alpha1/comments:analyze';
const SUGGEST = '/v1alpha1/comments:suggestscore';
const GERMAN = 'Das Wetter ist heute wirklich schön, und wir gehen später mit den Kindern in den Park.';
const TOXICITY = { TOXICITY: {} };

let server: TestServer;
let open: TestServer;
let google: any;

beforeAll(async () => {
  [server, open] = await Promise.all([
    startServer({ args: ['--feedback'], env: { PRIORLENS_API_KEYS: KEY } }),
    startServer({ args: ['--compat-model', 'own'], models: { own: tinyModel({ labels: ['toxic'] }) } }),
  ]);
  // What `google.discoverAPI` of the googleapis package runs.
  const make = await new Discovery({}).discoverAPI(`${server.url}/$discovery/rest?version=v1alpha1`);
  google = (make as any)({});
});
afterAll(() => Promise.all([server.stop(), open.stop()]));

const analyze = async (resource: object) => (await google.comments.analyze({ key: KEY, resource })).data;
const ask = (text: string, more = {}) =>
  analyze({ comment: { text }, requestedAttributes: TOXICITY, ...more });
const refusal = (reply: Promise<unknown>) => reply.catch(({ response }) => response.data.error);
const scoresOf = async (text: string) =>
  (await server.post('/v1/models/toxicity/predict', { text }, KEY)).body.results[0].scores;

describe("through Google's Node client", () => {
  test('each attribute is its score, and TOXICITY the highest', async () => {
    const text = 'you are an idiot';
    const scores = await scoresOf(text);
    const expected = {
      TOXICITY: Math.max(...Object.values<number>(scores)),
      SEVERE_TOXICITY: scores.severe_toxic,
      IDENTITY_ATTACK: scores.identity_hate,
      INSULT: scores.insult,
      PROFANITY_EXPERIMENTAL: scores.obscene,
      THREAT: scores.threat,
    };
    const requestedAttributes = Object.fromEntries(Object.keys(expected).map((name) => [name, {}]));
    const extras = { clientToken: 't', doNotStore: true, sessionId: 's', context: { entries: [{ text }] } };
    const entries = Object.entries(expected).map(([name, value]) => {
      const score = { value, type: 'PROBABILITY' };
      return [name, { summaryScore: score, spanScores: [{ begin: 0, end: text.length, score }] }];
    });
    expect(await ask(text, { requestedAttributes, ...extras })).toEqual({
      attributeScores: Object.fromEntries(entries),
      languages: ['en'],
      detectedLanguages: ['en'],
      clientToken: 't',
    });
  });

  test('each sentence is scored alone, and a threshold leaves out what is under it', async () => {
    const sentences = ['👩‍👩‍👧 have a nice day. ', 'you are an idiot!\r\n\r\n', 'parking is fine'];
    const text = sentences.join('');
    const { spanScores } = (await ask(text, { spanAnnotations: true })).attributeScores.TOXICITY;
    expect(spanScores.map(({ begin, end }: any) => text.slice(begin, end))).toEqual(sentences);
    const values = spanScores.map(({ score }: any) => score.value);
    expect(values).toEqual((await Promise.all(sentences.map(scoresOf))).map(toxicityOf));

    const over = (scoreThreshold: number) =>
      ask(text, { spanAnnotations: true, requestedAttributes: { TOXICITY: { scoreThreshold } } });
    expect((await over(Math.max(...values))).attributeScores.TOXICITY.spanScores).toHaveLength(1);
    expect((await over(1)).attributeScores).toEqual({});
  });

  test.each([
    [{ comment: { text: '' } }, 'COMMENT_EMPTY', 'Comment must be non-empty.'],
    [{ comment: null }, 'COMMENT_EMPTY', 'Comment must be non-empty.'],
    [
      { comment: { text: 'é'.repeat(12_000) } },
      'COMMENT_TOO_LONG',
      'Comment text was too many bytes. Value (24000) exceeded limit (20480).',
    ],
    [{ requestedAttributes: {} }, 'NO_REQUESTED_ATTRIBUTES', 'Missing requested_attributes'],
    [{ requestedAttributes: { SPAM: {} } }, 'INVALID_REQUEST', 'Unknown requested attribute: SPAM'],
    [
      { requestedAttributes: { constructor: {} } },
      'INVALID_REQUEST',
      'Unknown requested attribute: constructor',
    ],
    [{ requestedAttributes: { INSULT: { scoreType: 'RAW' } } }, 'INVALID_REQUEST', /RAW/],
    [{ comment: { text: 'hi', type: 'HTML' } }, 'INVALID_REQUEST', /PLAIN_TEXT/],
    [{ comment: { text: 5 } }, 'INVALID_REQUEST', /comment\.text must be string/],
  ])('refusal %#', async (fields, errorType, message) => {
    expect(await refusal(ask('hello', fields))).toEqual({
      code: 400,
      status: 'INVALID_ARGUMENT',
      message: typeof message === 'string' ? message : expect.stringMatching(message),
      details: [{ '@type': 'type.googleapis.com/google.commentanalyzer.v1alpha1.Error', errorType }],
    });
  });

  test.each([
    ['ciao', ['it'], 'it', { requestedLanguages: ['it'] }],
    [GERMAN, undefined, 'de', { detectedLanguages: ['de'] }],
  ])('an unsupported language is refused, or dropped: %s', async (text, languages, code, detail) => {
    expect(await refusal(ask(text, { languages }))).toMatchObject({
      message: `Attribute TOXICITY does not support request languages: ${code}`,
      details: [
        {
          errorType: 'LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE',
          languageNotSupportedByAttributeError: { ...detail, attribute: 'TOXICITY' },
        },
      ],
    });
    expect((await ask(text, { languages, dropUnsupportedAttributes: true })).attributeScores).toEqual({});
  });

  test('a named language counts over the detected one, and a short text is English', async () => {
    expect(await ask(GERMAN, { languages: ['en-US'] })).toMatchObject({
      attributeScores: TOXICITY,
      languages: ['en-US'],
      detectedLanguages: ['de'],
    });
    expect((await ask('ok burrito')).languages).toEqual(['en']);
  });

  test("Google's other attributes can be dropped, but not a misspelt one", async () => {
    const drop = (name: string) =>
      ask('hi', { requestedAttributes: { [name]: {}, ...TOXICITY }, dropUnsupportedAttributes: true });
    expect(Object.keys((await drop('SEXUALLY_EXPLICIT')).attributeScores)).toEqual(['TOXICITY']);
    expect((await refusal(drop('INSLUT'))).code).toBe(400);
  });

  test('suggestions become training data', async () => {
    const suggest = (text: string, attributeScores: object) =>
      google.comments.suggestscore({
        key: KEY,
        resource: { comment: { text }, attributeScores, clientToken: 'c' },
      });
    expect((await suggest('rude "one"\n', { INSULT: { summaryScore: { value: 1 } } })).data).toEqual({
      clientToken: 'c',
    });
    await suggest('approved', { TOXICITY: { summaryScore: { value: 0 } } });
    for (const bad of [{}, { INSULT: {} }, { INSULT: { summaryScore: { value: 2 } } }])
      expect((await refusal(suggest('unsaved', bad))).code).toBe(400);

    const file = join(server.store, '../feedback.jsonl');
    writeFileSync(file, (await server.admin('GET', '/v1/feedback')).text);
    const { labels, examples } = await readDataset(file, { known: TOXICITY_LABELS });
    expect(labels).toEqual(TOXICITY_LABELS);
    expect(examples).toMatchObject([
      { text: 'rude "one"\n', targets: TOXICITY_LABELS.map((label) => (label === 'insult' ? 1 : NaN)) },
      { text: 'approved', targets: TOXICITY_LABELS.map(() => 0) },
    ]);
  });
});

describe('over plain HTTP', () => {
  const body = JSON.stringify({ comment: { text: 'a secret remark' }, requestedAttributes: TOXICITY });
  const send = (to: TestServer, path: string, headers = {}, method = 'POST') =>
    fetch(to.url + path, { method, headers, body: method === 'POST' ? Buffer.from(body) : undefined });

  test('unquoted keys, snake_case and a lone language are read as Google reads them', async () => {
    const loose = `{comment: {text: 'hi. bye'}, languages: "en", span_annotations: "true", client_token: "t",
      session_id: null, requested_attributes: {SEVERE_TOXICITY: {score_threshold: "0"},}}`;
    const strict = { spanAnnotations: true, clientToken: 't', requestedAttributes: { SEVERE_TOXICITY: {} } };
    expect((await server.post(ANALYZE, loose, KEY)).body).toEqual(await ask('hi. bye', strict));
  });

  test("PHP's empty arrays stand for empty objects", async () => {
    const sent = (TOXICITY: unknown[]) =>
      server.post(ANALYZE, { comment: { text: 'hi' }, requestedAttributes: { TOXICITY }, context: [] }, KEY);
    expect((await sent([])).body).toEqual(await ask('hi'));
    expect((await sent([0.5])).body.error.message).toContain('TOXICITY must be');
  });

  test('a key is needed, goes in any of three places, and is never logged', async () => {
    for (const path of [ANALYZE, SUGGEST, `${ANALYZE}?key=wrong-key`])
      expect(await (await send(server, path)).json()).toMatchObject({
        error: { status: 'PERMISSION_DENIED' },
      });
    expect((await send(server, `/v1alpha1/comments%3Aanalyze?alt=json&key=${KEY}`)).status).toBe(200);
    expect((await send(server, ANALYZE, { authorization: `Bearer ${KEY}` })).status).toBe(200);
    const reply = await send(server, ANALYZE, { 'x-goog-api-key': KEY, 'x-request-id': 'last' });

    const line = await eventually(() => server.logs.find(({ id }) => id === 'last'));
    expect(line).toMatchObject({ route: ANALYZE, status: 200 });
    expect(reply.headers.get('x-priorlens-model')).toBe(`toxicity@${line.version}`);
    const records = JSON.stringify(server.logs) + (await server.get('/metrics')).text;
    expect(records).not.toMatch(new RegExp(`${KEY}|wrong-key|secret|idiot`));
  });

  test('suggestscore is its own route, and is off by default', async () => {
    const { status, body: reply } = await open.post(SUGGEST, body);
    expect([status, reply.error.message]).toEqual([403, expect.stringContaining('--feedback')]);
    expect((await open.post('/v1alpha1/comments:other', body)).status).toBe(404);
  });

  test('pages of other sites may call only a service with keys', async () => {
    const preflight = await send(server, ANALYZE, {}, 'OPTIONS');
    expect([preflight.status, preflight.headers.get('access-control-allow-origin')]).toEqual([204, '*']);
    expect((await send(open, ANALYZE, { 'sec-fetch-site': 'cross-site' })).status).toBe(403);
  });

  test('discovery gives the address that the caller used', async () => {
    const proxied = {
      'x-forwarded-proto': 'https',
      'x-forwarded-host': 'a.example',
      'x-forwarded-prefix': '/p',
    };
    const { rootUrl } = await (await send(server, '/$discovery/rest', proxied, 'GET')).json();
    expect(rootUrl).toBe('https://a.example/p/');
  });

  test('a model serves the attributes that it has, and no upload may take one away', async () => {
    expect((await open.post(ANALYZE, body)).status).toBe(200);
    expect((await open.post(ANALYZE, body.replace('TOXICITY', 'THREAT'))).status).toBe(400);
    const refused = await server.admin('PUT', '/v1/models/toxicity', tinyModel({ labels: ['toxic'] }));
    expect([refused.status, refused.body.detail]).toEqual([409, expect.stringContaining('threat')]);
  });

  test("any body gets a score or a refusal in Google's shape", async () => {
    const junk = fc.jsonValue({ maxDepth: 2 });
    const or = (sound: fc.Arbitrary<unknown>) => fc.oneof(sound, sound, sound, junk);
    const request = fc.record({
      comment: or(fc.record({ text: or(fc.string({ unit: 'binary' })) })),
      requestedAttributes: or(fc.dictionary(fc.constantFrom('TOXICITY', '__proto__'), or(fc.constant({})))),
      languages: or(fc.constant(['en'])),
      spanAnnotations: or(fc.boolean()),
    });
    await fc.assert(
      fc.asyncProperty(fc.oneof(or(request), fc.string()), async (sent) => {
        const { status, body: reply } = await server.post(ANALYZE, sent, KEY);
        if (status === 200) expect(reply.attributeScores.TOXICITY.summaryScore.type).toBe('PROBABILITY');
        else expect([status, reply.error.status]).toEqual([400, 'INVALID_ARGUMENT']);
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe('a batch', () => {
  const part = (id: number, line: string, text: string) =>
    `--b\r\nContent-Type: application/http\r\nContent-ID: <${id}>\r\n\r\n${line} HTTP/1.1\r\n\r\n` +
    `${JSON.stringify({ comment: { text }, requestedAttributes: TOXICITY, clientToken: text })}\r\n`;
  const send = (body: string, query = '', type = 'multipart/mixed; boundary=b') =>
    fetch(`${server.url}/batch${query}`, { method: 'POST', headers: { 'content-type': type }, body });
  const statuses = (reply: string) => [...reply.matchAll(/HTTP\/1.1 (\d+)/g)].map(([, code]) => Number(code));

  test('checks the key of each call, and gives each its status', async () => {
    const lines = [`POST ${ANALYZE}?key=${KEY}`, `POST ${ANALYZE}`, `GET /metrics?key=${KEY}`];
    const body = `${lines.map((line, id) => part(id, line, 'hi')).join('')}--b--`;
    expect(statuses(await (await send(body)).text())).toEqual([200, 403, 404]);
    expect(statuses(await (await send(body, `?key=${KEY}`)).text())).toEqual([200, 200, 404]);
  });

  test('is refused whole when it is cut short, too long or not multipart', async () => {
    const one = part(1, `POST ${ANALYZE}`, 'hi');
    for (const reply of [
      send(one),
      send(`${one.repeat(1001)}--b--`),
      send('--b--'),
      send('{}', '', 'text/plain'),
    ])
      expect((await (await reply).json()).error.code).toBe(400);
  });
});

test('TOXICITY is high for hate and for threats', () => {
  for (const label of TOXICITY_LABELS) expect(toxicityOf({ toxic: 0.1, [label]: 0.9, spam: 1 })).toBe(0.9);
});

test('sentences cover any text, and none is blank unless the text is', () => {
  const split = (text: string) => sentencesOf(text).map(({ begin, end }) => text.slice(begin, end));
  expect(split('\nJ. Doe, e.g. at 3.5 km... "why?" 好。好')).toEqual([
    '\nJ. Doe, e.g. at 3.5 km... ',
    '"why?" ',
    '好。',
    '好',
  ]);
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'ab.!。 \n\r"🙂') }), (text) => {
      expect(split(text).join('')).toBe(text);
      expect(split(text).every((sentence) => sentence.trim())).toBe(text.trim() !== '');
    }),
    { seed: 1 },
  );
});
