import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expectToMatchSchema } from '../support/openapi.js';
import { startServer, type TestServer } from '../support/server.js';
import { tinyModel } from '../support/tiny-model.js';
import { keywordModel, MANY_INSULTS } from './support/models.js';

const folder = mkdtempSync(join(tmpdir(), 'priorlens-policies-'));
function policyArgs(content: string) {
  writeFileSync(join(folder, 'policies.yaml'), content);
  return ['--policies', join(folder, 'policies.yaml')];
}

let server: TestServer;
beforeAll(async () => {
  server = await startServer({
    args: policyArgs(`
default: { model: words }
kids: { model: words, thresholds: { toxic: { review: 0.1, block: 0.5 } }, block: [zorbo, 007, 1e3] }`),
    models: {
      words: keywordModel(),
      toxicity: tinyModel(),
      tuned: keywordModel({ moderation: { toxic: { review: 0.8, block: 0.97 } } }),
      opaque: keywordModel({ card: { unsupported: { ig: 'no gradient' } } }),
    },
  });
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

async function moderate(text: string, policy?: string | object) {
  const inline = typeof policy === 'object' ? { model: 'words', ...policy } : policy;
  const { body } = await server.post('/v1/moderate', { text, policy: inline });
  expectToMatchSchema('ModerateReply', body);
  return body.results[0];
}

test('allows, reviews and blocks, in order, with the reasons', async () => {
  const { body } = await server.post('/v1/moderate', {
    texts: ['a fine day', 'how silly', '', '🙂 you idiot'],
  });
  expect(body.results.map(({ decision, redacted }: any) => [decision, redacted])).toEqual([
    ['allow', 'a fine day'],
    ['review', 'how *****'],
    ['allow', ''],
    ['block', '🙂 you *****'],
  ]);
  const { reasons, scores } = body.results[3];
  const spans = [{ text: 'idiot', start: 7, end: 12 }];
  expect(reasons).toEqual([
    { kind: 'score', decision: 'block', label: 'toxic', score: scores.toxic, threshold: 0.9, spans },
  ]);
});

test.each(['words', 'opaque'])('masks the insults that hide behind the first (%s)', async (model) => {
  const { redacted, reasons } = await moderate('you idiot, I will stab that silly little moron', { model });
  expect(redacted).toBe('you *****, I will **** that ***** little *****');
  expect(reasons.map(({ label, spans }: any) => [label, spans.map(({ text }: any) => text)])).toEqual([
    ['toxic', ['idiot', 'silly', 'moron']],
    ['threat', ['stab']],
  ]);
});

test('a text with more insults than there are rounds still ends up clean', async () => {
  const { redacted } = await moderate(MANY_INSULTS.join(' and '));
  expect((await moderate(redacted)).scores.toxic).toBeLessThan(0.5);
});

test('the redacted text is allowed, and differs from the text in just the spans', async () => {
  const word = fc.constantFrom(
    'idiot',
    '1d10t',
    'm o r o n',
    'silly',
    'stab',
    'you',
    'fine',
    '🙂',
    '<b>',
    'a\r\n',
  );
  const policy = { block: ['fine you'], ignore: ['silly 🙂'] };
  const property = fc.asyncProperty(fc.array(word, { maxLength: 20 }), async (words) => {
    const text = words.join(' ');
    const { redacted, reasons } = await moderate(text, policy);
    const units = text.split('');
    for (const span of reasons.flatMap(({ spans }: any) => spans)) {
      expect(text.slice(span.start, span.end)).toBe(span.text);
      units.fill('*', span.start, span.end);
    }
    expect(redacted).toBe(units.join(''));
    expect((await moderate(redacted, policy)).scores.toxic).toBeLessThan(0.5);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('thresholds come from the policy, then from the model file', async () => {
  const decisions = async (policy: string | object) =>
    Promise.all(
      ['silly', 'moron', 'idiot', 'stab'].map(async (text) => (await moderate(text, policy)).decision),
    );
  expect(await decisions('default')).toEqual(['review', 'block', 'block', 'block']);
  expect(await decisions('kids')).toEqual(['block', 'block', 'block', 'block']);
  expect(await decisions({ model: 'tuned' })).toEqual(['allow', 'review', 'block', 'allow']);
  expect(await decisions({ thresholds: { toxic: { review: 0.97 } } })).toEqual([
    'allow',
    'allow',
    'block',
    'block',
  ]);
  const never = { toxic: { block: null }, threat: { review: null, block: null } };
  expect(await decisions({ thresholds: never })).toEqual(['review', 'review', 'review', 'allow']);
});

test.each(['ZORBO', 'z0rb0', 'z o r b o', 'zorboooo', 'zоrbо', 'zor\u200bbo'])(
  'blocks a term that the model has never seen, spelt %s',
  async (spelling) => {
    const { decision, reasons, redacted } = await moderate(`try ${spelling} now`, 'kids');
    expect([decision, reasons[0].term]).toEqual(['block', 'zorbo']);
    expect(redacted).toBe(`try ${'*'.repeat(spelling.length)} now`);
  },
);

test.each([
  ['god', 'good'],
  ['god', 'gooood'],
  ['goood', 'good'],
  ['park', 'parking'],
  ['park', 'p a r k i n g'],
  ['fine day', 'a fine and nice day'],
  ['constructor', '__proto__'],
  ['c++', 'I got a C in maths'],
  ['c#', 'c++'],
  ['#ad', 'an ad'],
  ['about.me', 'about me'],
  ['about.me', 'what about. Me?'],
  ['font', '<font color="red">a</font>'],
  ['href', '<a href="/">a</a>'],
])('the term "%s" does not block "%s"', async (term, text) => {
  expect((await moderate(text, { block: [term] })).decision).toBe('allow');
});

test.each([
  ['zorbo', 'see https://zorbo.example', 'see https://*****.example'],
  ['zorbo', '🙂 WWW.Z0RBO.example/a', '🙂 WWW.*****.example/a'],
  ['zorbo', '[url=http://zorbo.example]x[/url]', '[url=http://*****.example]x[/url]'],
  ['zorbo', 'http://a.example/?to=http%3A%2F%2Fzorbo', 'http://a.example/?to=http%3A%2F%2F*****'],
  ['fine day', 'http://a.example/fine-day', 'http://a.example/********'],
  ['spam.example', '&lt; <a href="//spam.example/a">b</a>', '&lt; <a href="//************/a">b</a>'],
  ['spam.example', 'ann@spam.example.', 'ann@************.'],
  ['https://www.spam.example', 'spam.example', '************'],
  ['c++', 'C or C++?', 'C or ***?'],
  ['#ad', 'an #ad', 'an ***'],
  ['at&t', 'AT&amp;T', '********'],
  ['f**k', 'oh f**k you', 'oh **** you'],
])('the term "%s" blocks "%s"', async (term, text, redacted) => {
  expect(await moderate(text, { block: [term] })).toMatchObject({ decision: 'block', redacted });
});

test('an ignored part of a link outranks a term, and leaves the link whole', async () => {
  const policy = { block: ['zorbo'], ignore: ['a.example/zorbo'] };
  expect((await moderate('https://a.example/zorbo/idiot', policy)).decision).toBe('allow');
});

test('numbers in a policy file are terms, as they are written', async () => {
  expect((await moderate('7 007 1000 1e3', 'kids')).redacted).toBe('7 *** 1000 ***');
});

test('a refusal says what to write', async () => {
  const detail = async (policy: object) =>
    (await server.post('/v1/moderate', { text: 'a', policy })).body.detail;
  expect(await detail({ thresholds: { toxic: 0.8 } })).toMatch(/keys are review, block/);
  expect(await detail({ block: ['spam*'] })).toMatch(/no wildcards/);
  expect(await detail({ model: 'Forum' })).toMatch(/lower-case letters/);
});

test('does not start on a port in use', async () => {
  await expect(startServer({ args: ['--port', new URL(server.url).port] })).rejects.toThrow(
    /another program.*--port/,
  );
});

test('an ignored phrase counts for nothing, there alone, and outranks a shorter term', async () => {
  const policy = { ignore: ['idiot proof', 'fine day'], block: ['fine'] };
  expect((await moderate('an Idiot-proof plan on a fine day', policy)).decision).toBe('allow');
  expect((await moderate('idiot proof, you idiot, fine', policy)).redacted).toBe(
    'idiot proof, you *****, ****',
  );
});

test('sends a language that the model lacks to review', async () => {
  const result = await moderate(
    'Wir haben gestern lange über die neuen Regeln im Forum gesprochen und nichts entschieden.',
  );
  expect(result.decision).toBe('review');
  expect(result.reasons).toEqual([{ kind: 'language', decision: 'review', language: 'de', spans: [] }]);
});

test.each([
  ['constructor', 422, 'policy'],
  [{ thresholds: { toxik: { review: 0.5 } } }, 422, 'policy.thresholds.toxik'],
  [{ thresholds: { toxic: { review: 0.9, block: 0.5 } } }, 422, 'policy.thresholds.toxic'],
  [{ thresholds: { toxic: { review: 80 } } }, 400, 'policy.thresholds.toxic.review'],
  [{ block: ['ok', '???'] }, 422, 'policy.block[1]'],
  [{ blok: [] }, 400, 'policy.blok'],
  [{ model: 'sentiment' }, 422, 'policy.thresholds'],
  [{ model: 'absent' }, 404, 'policy.model'],
])('refuses the policy %j', async (policy, status, field) => {
  expect((await server.post('/v1/moderate', { text: 'a', policy })).body).toMatchObject({ status, field });
});

test('a version that lacks a label of a policy can be stored, but not activated', async () => {
  const file = keywordModel({ labels: ['rude', 'threat'] });
  const refused = await server.admin('PUT', '/v1/models/words', file);
  expect([refused.status, refused.body.detail]).toEqual([409, expect.stringMatching(/"kids".*"toxic"/)]);
  const { version } = (await server.admin('PUT', '/v1/models/words?activate=false', file)).body;
  expect((await server.admin('POST', `/v1/models/words/versions/${version}/activate`)).status).toBe(409);
});

test.each([
  ['kids: { thresholds: { toxik: { block: 0.5 } } }', /"kids".*"toxik"/],
  ['kids: { block: zorbo }', /kids.block must be array/],
  ['{ "thresholds": { "toxik": { "block": 0.5 } } }', /"default".*"toxik"/],
  ['kids: [', /line 1/],
])('does not start with the policy file "%s"', async (content, cause) => {
  await expect(startServer({ args: policyArgs(content) })).rejects.toThrow(cause);
});
