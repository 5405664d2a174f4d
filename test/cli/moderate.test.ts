import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { InputError, LimitError, loadModel } from '../../core/index.js';
import { moderate } from '../../service/moderation/index.js';
import { keywordModel } from '../service/support/models.js';
import { scratchFiles } from '../support/files.js';
import { startServer } from '../support/server.js';
import { jsonLines, run } from './run.js';

const file = scratchFiles();
const kids = { thresholds: { toxic: { review: 0.1, block: 0.5 } }, block: ['zorbo'] };
const policies = file('policies.json', JSON.stringify({ kids, moods: { model: 'sentiment' } }));
const command = ['moderate', '--model', file('model.onnx', keywordModel()), '--policies', policies];
const texts = ['a fine day', 'how silly', '🙂 you idiot', '=z0rb0 again'];
const model = await loadModel(keywordModel());

test('the library, the command and the service agree', async () => {
  const results = await moderate(model, texts, kids);
  expect(results.map(({ decision }) => decision)).toEqual(['allow', 'block', 'block', 'block']);

  const { stdout } = await run([...command, '--policy', 'kids', '--json'], { input: texts.join('\n') });
  expect(jsonLines(stdout)).toEqual(results);

  const server = await startServer({ models: { toxicity: keywordModel() } });
  const { body } = await server.post('/v1/moderate', { texts, policy: kids }).finally(() => server.stop());
  expect(body.results).toEqual(results);
});

test('prints the reasons and the masked text, as text or as CSV with no formula', async () => {
  expect((await run([...command, 'you idiot\x1b[2J'])).stdout).toMatch(
    /^block: toxic [\d.]+.*\nyou \*{5}\ufffd/,
  );

  const input = file('in.csv', `id,comment\n7,${texts[3]}\n`);
  await run([...command, '--policy', 'kids', '--file', input, '--out', file('out.csv')]);
  expect(parse(readFileSync(file('out.csv')), { bom: true, columns: true })).toMatchObject([
    { id: '7', decision: 'block', reasons: 'term "zorbo"', redacted: "'=***** again" },
  ]);
});

test.each([
  [[...command, '--policy', 'teens'], /no policy "teens". The policies are default, kids, moods/],
  [['moderate', '--policy', 'kids'], /needs --policies/],
  [['moderate', '--policies', file('empty.yaml', '# none yet')], /it is empty/],
  [[...command, '--out', policies], /also an input/],
  [['moderate', '--policies', policies, '--policy', 'moods'], /which of its scores \(positive\)/],
])('refuses %j', async (args, cause) => {
  expect(await run([...args, 'hello'])).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
});

test.each<[any, any, typeof InputError, string]>([
  [['a'], { thresholds: { toxic: { review: 2 } } }, InputError, 'policy.thresholds.toxic.review'],
  [['a'], { blocks: [] }, InputError, 'policy.blocks'],
  [['a'], { block: ['???'] }, InputError, 'policy.block[0]'],
  [['a', 7], kids, InputError, 'texts[1]'],
  ['a', kids, InputError, 'texts'],
  [['a'.repeat(200_000)], kids, LimitError, 'text'],
])('the library names the field at fault (%#)', async (input, policy, kind, field) => {
  const error = await moderate(model, input, policy).catch((failure) => failure);
  expect(error).toBeInstanceOf(kind);
  expect(error.field).toBe(field);
});

test("the library sees a change to a policy's terms", async () => {
  const policy = { block: ['zorbo'] };
  await moderate(model, ['a fine day'], policy);
  policy.block.push('fine');
  expect((await moderate(model, ['a fine day'], policy))[0].redacted).toBe('a **** day');
});

test('an undefined threshold keeps the default', async () => {
  const policy = { thresholds: { toxic: { review: undefined, block: undefined } } };
  expect(await moderate(model, texts, policy)).toEqual(await moderate(model, texts));
});
