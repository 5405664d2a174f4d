import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { loadModel } from '../../core/index.js';
import { biasedComments, csv, SMALL_NETWORK } from '../support/comments.js';
import { scratchFiles } from '../support/files.js';
import { tinyModel } from '../support/tiny-model.js';
import { jsonLines, run, start } from './run.js';

const file = scratchFiles();
const data = file('data.csv', csv([['Comment', 'Toxic'], ...biasedComments(300)]));
const config = file('recipe.json', JSON.stringify({ settings: { network: SMALL_NETWORK, longTexts: 0 } }));

test('options add to a recipe, and progress goes to standard error', async () => {
  const out = file('model.onnx');
  const priors = [
    '--neutral',
    file('neutral.txt', 'Martian\n'),
    '--emphasize',
    file('bad.txt', 'idiot, moron'),
  ];
  const { status, stdout, stderr } = await run([
    'train',
    '--config',
    config,
    '--data',
    data,
    ...priors,
    '--epochs',
    '2',
    '--out',
    out,
  ]);
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  expect(stderr).toMatch(/epoch 2 .*\n {2}dev: .*auc/);
  const model = await loadModel(out);
  expect(model.manifest.card.priors).toMatchObject([
    { terms: 1, target: 0 },
    { terms: 2, target: 1 },
  ]);
  await model.release();
});

test('an interrupted run leaves a whole model, and no other file', async () => {
  const out = file('interrupted.onnx');
  const { child, done } = start([
    'train',
    '--config',
    config,
    '--data',
    data,
    '--epochs',
    '100000',
    '--out',
    out,
  ]);
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  expect(await done).toMatchObject({ status: 130, stderr: expect.stringContaining('Interrupted') });
  const model = await loadModel(out);
  await model.network.verify();
  await model.release();
  expect(readdirSync(dirname(out)).filter((name) => name.startsWith('interrupted'))).toEqual([
    'interrupted.onnx',
  ]);
});

test.each([
  [['--out', file('none.onnx')], /--data/],
  [['--data', data, '--config', file('empty.yaml', ''), '--out', file('none.onnx')], /is empty/],
  [['--data', data, '--out', data], /also an input/],
  [['--data', data, '--config', file('bad.yaml', 'priors: ['), '--out', file('none.onnx')], /bad\.yaml/],
])('bad options are refused with the cause: %#', async (args, cause) => {
  expect(await run(['train', ...args])).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
});

test('a correction says which abuse it will now miss', async () => {
  const base = file('start.onnx');
  await run(['train', '--data', data, '--config', config, '--epochs', '6', '--out', base]);
  const { stderr } = await run([
    'train',
    '--from',
    base,
    '--neutral',
    file('words.txt', 'idiot\nteam'),
    '--out',
    base,
  ]);
  expect(stderr.match(/^note.*/gm)).toEqual([expect.stringContaining('"idiot" was enough for toxic')]);
});

test("label gives a teacher's scores for each sentence that is short enough", async () => {
  const teacher = file('teacher.onnx', tinyModel({ labels: ['toxic'] }));
  const texts = file('texts.csv', 'text\nYou are an idiot. Have a nice day. This one is far too long.\n');
  const { stdout } = await run([
    'label',
    '--model',
    teacher,
    '--file',
    texts,
    '--sentences',
    '--max-length',
    '20',
  ]);
  const rows = jsonLines(stdout);
  expect(rows.map(({ text }) => text).sort()).toEqual(['Have a nice day.', 'You are an idiot.']);
  const model = await loadModel(teacher);
  for (const { text, toxic } of rows) expect(toxic).toBe((await model.predict([text]))[0].scores.toxic);
  await model.release();
});
