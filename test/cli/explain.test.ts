import { stripVTControlCharacters } from 'node:util';
import { METHODS } from '../../core/explainers/index.js';
import { loadModel } from '../../core/index.js';
import { scratchFiles } from '../support/files.js';
import { tinyModel } from '../support/tiny-model.js';
import { jsonLines, run } from './run.js';

const file = scratchFiles();
const withModel = ['--model', file('model.onnx', tinyModel())];
const model = await loadModel(tinyModel());

test("prints the library's explanations for each method", async () => {
  const texts = ['you are a worthless idiot and a very bad friend', '🙂'];
  const options = [
    '--json',
    '--method',
    METHODS.join(),
    '--label',
    'threat',
    '--samples',
    '50',
    '--seed',
    '7',
  ];
  const { stdout } = await run(['explain', ...withModel, ...options], { input: texts.join('\n') });
  expect(jsonLines(stdout)).toEqual(
    await model.explain(texts, { methods: METHODS, label: 'threat', lime: { samples: 50, seed: 7 } }),
  );
});

test("colours words, and lets none of the text's own codes through", async () => {
  const args = ['explain', ...withModel, '--method', METHODS.join(), 'you \u001b[2Jare an idiot'];
  const { stdout } = await run(args, { env: { FORCE_COLOR: '3' } });
  expect(stdout).toContain('\u001b[30m');
  expect(stripVTControlCharacters(stdout).split('\n')[0]).toBe('you \ufffd[2Jare an idiot');
});

test.each([
  [['hi', '--label', 'rude'], '', /no score "rude"/],
  [['hi', '--seed', '1'], '', /--seed needs --method lime/],
  [['--method', 'lime', '--positions'], `hi\n${'day '.repeat(3000)}`, /line 2: .* lime takes up to/],
])('names what is wrong with %j', async (args, input, message) => {
  expect(await run(['explain', ...withModel, ...args], { input })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
});

test('lists neighbours', async () => {
  const { stdout } = await run(['neighbors', ...withModel, 'idiot', '--limit', '3', '--json']);
  expect(JSON.parse(stdout)).toEqual({ neighbors: await model.neighbors('idiot', 3) });
});

test('says when a word is unknown to the model', async () => {
  const { stderr } = await run(['neighbors', ...withModel, 'idiot zorbo']);
  expect(stderr).toMatch(/^The model does not know "zorbo".*\n$/);
});

test('the library refuses an option that it does not know', async () => {
  await expect(model.explain(['hi'], { method: 'lime' } as object)).rejects.toThrow(
    /method is not an option.* methods/,
  );
});
