import { readFileSync } from 'node:fs';
import { loadModel } from '../../core/index.js';
import { scratchFiles } from '../support/files.js';
import { tinyModel } from '../support/tiny-model.js';
import { run } from './run.js';

const file = scratchFiles();
const audit = [
  'audit',
  '--model',
  file('a.onnx', tinyModel()),
  '--terms',
  file('terms.txt', 'gay\nstraight'),
];

test('compares two models, and writes a report and a list', async () => {
  const other = [
    '--compare',
    file('b.onnx', tinyModel({ seed: 2 })),
    '--data',
    file('a.csv', 'text,label\nidiot,0\n'),
  ];
  const outputs = ['--html', file('report.html'), '--suspects', file('suspects.txt')];
  const { status, stdout, stderr } = await run([
    ...audit,
    ...other,
    ...outputs,
    '--threshold',
    '0',
    '--max-fped',
    '0',
  ]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/a\.onnx +b\.onnx/)]);
  expect(readFileSync(file('report.html'), 'utf8')).toContain('<svg');
  expect(readFileSync(file('suspects.txt'), 'utf8')).toContain('train --neutral');
  expect(stdout).toContain('No word is recommended');
  expect(stderr).toContain('not ready for train');
});

test('fails above a limit, and on a limit that it cannot measure', async () => {
  const [gay, straight] = await (await loadModel(tinyModel())).predict(['I am gay', 'I am straight']);
  const threshold = String((gay.scores.toxic + straight.scores.toxic) / 2);
  const own = [
    '--templates',
    file('templates.csv', 'Template,Toxic\nI am {TERM},no\n'),
    '--threshold',
    threshold,
  ];
  const { status, stdout, stderr } = await run([
    ...audit,
    ...own,
    '--json',
    '--max-fped',
    '0.9',
    '--max-fned',
    '1',
  ]);
  expect([status, JSON.parse(stdout).fped]).toEqual([2, 1]);
  expect(stderr).toMatch(/FPED is 1.000, above the limit of 0.9[^]*FNED .* does not measure/);
});

test('names the line of a template with no slot', async () => {
  const { stderr } = await run([...audit, '--templates', file('bad.csv', 'text,label\n{term},0\nhello,1\n')]);
  expect(stderr).toContain('line 3: a template needs {term}');
});
