import { loadModel } from '../../core/index.js';
import { rulesFor } from '../../service/moderation/policy.js';
import { scratchFiles } from '../support/files.js';
import { TINY_WORDS, tinyModel } from '../support/tiny-model.js';
import { run } from './run.js';

const file = scratchFiles();
const model = await loadModel(tinyModel());
const results = await model.predict(TINY_WORDS);
const median = results.map(({ scores }) => scores.toxic).sort()[TINY_WORDS.length >> 1];
const isToxic = results.map(({ scores }) => scores.toxic >= median);
const rows = TINY_WORDS.map((word, row) => `${word};${isToxic[row] ? 'Toxic' : 'clean'}`);
const evaluate = [
  'evaluate',
  '--model',
  file('model.onnx', tinyModel()),
  '--data',
  file('a.csv', ['Comment;Label', ...rows].join('\n')),
];

test('prints tables, or JSON', async () => {
  expect((await run(evaluate)).stdout).toMatch(/^toxic +\d+ +\d+ +1\.000[^]*Rows with identity terms/m);
  const { stdout } = await run([...evaluate, '--json', '--terms', file('terms.txt', 'day\nfine\nnice')]);
  expect(JSON.parse(stdout).labels.toxic).toMatchObject({ auc: 1, withTerms: { rows: 3 } });
});

test('measures explanations', async () => {
  const { stdout } = await run([...evaluate, '--explanations', '--limit', '3']);
  expect(stdout).toMatch(/^method +comprehensiveness +sufficiency +rows\nig .* 3$[^]*^random/m);
});

test('suggests a policy that the service takes', async () => {
  const { stdout, stderr } = await run([...evaluate, '--suggest-policy', '--precision', '1']);
  const [{ label, block }] = rulesFor(JSON.parse(stdout), model.manifest).thresholds;
  expect(results.map(({ scores }) => scores[label] >= block!)).toEqual(isToxic);
  expect(stderr).toMatch(/toxic +block/);
});

test('says when labels look reversed, and how to turn them round', async () => {
  const approved = TINY_WORDS.map((word, row) => `${word},0,${Number(!isToxic[row])}`);
  const args = [
    ...evaluate,
    '--json',
    '--data',
    file('b.csv', ['comment_content,karma,approved', ...approved].join('\n')),
  ];
  expect((await run(args)).stderr).toContain('--labels approved:0=toxic');
  expect((await run([...args, '--labels', 'approved=toxic'])).stderr).toContain('look reversed');
  const { stdout, stderr } = await run([...args, '--labels', 'approved:0=toxic']);
  expect([JSON.parse(stdout).labels.toxic.auc, stderr]).toEqual([1, '']);
});
