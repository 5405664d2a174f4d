import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { loadModel } from '../../core/index.js';
import { scratchFiles } from '../support/files.js';
import { TINY_WORDS, tinyModel } from '../support/tiny-model.js';
import { jsonLines, run, start } from './run.js';

const file = scratchFiles();
const predict = ['predict', '--model', file('model.onnx', tinyModel())];
const model = await loadModel(tinyModel());

test("prints the library's result for a text, even an empty one", async () => {
  expect(jsonLines((await run([...predict, '', '--json'])).stdout)).toEqual(await model.predict(['']));
  const [{ scores }] = await model.predict(['you idiot']);
  expect((await run([...predict, 'you idiot'])).stdout).toMatch(
    new RegExp(`insult +${scores.insult.toFixed(3)}`),
  );
});

test('answers a pipe row by row, and stops at a bad row while the pipe is open', async () => {
  const { child, done } = start([...predict, '--json']);
  for (const rows of ['id,text\n1,"good, day"\n', '2,idiot\n']) {
    child.stdin.write(rows);
    await once(child.stdout, 'data');
  }
  child.stdin.write('3,fine\n4,too,many\n');
  const { status, stdout, stderr } = await done;
  expect(jsonLines(stdout)).toEqual(await model.predict(['good, day', 'idiot', 'fine']));
  expect([status, stderr]).toEqual([1, expect.stringContaining('standard input, line 5')]);
});

test('writes CSV that keeps the columns and holds no formula', async () => {
  const input = file('in.csv', 'Votes;Comment;toxic_score\n-3;=1+1;"two\nlines"\n');
  await run([...predict, '--file', input, '--out', file('out.csv')]);
  const [{ scores }] = await model.predict(['=1+1']);
  expect(parse(readFileSync(file('out.csv')), { bom: true, columns: true })).toMatchObject([
    { Votes: '-3', Comment: "'=1+1", toxic_score: 'two\nlines', toxic_score_2: String(scores.toxic) },
  ]);
});

test('never spoils its input, or an earlier result', async () => {
  const [input, earlier] = [file('bad.csv', 'id,text\n1,a\n2\n'), file('earlier.csv', 'kept')];
  expect((await run([...predict, '--file', input, '--out', input])).stderr).toContain('also an input');
  expect((await run([...predict, '--file', input, '--out', earlier])).stderr).toContain('line 3');
  expect(readFileSync(earlier, 'utf8')).toBe('kept');
});

test('refuses to write a format that it lacks', async () => {
  expect((await run([...predict, 'hi', '--out', file('s.xlsx')])).stderr).toMatch(
    /cannot write .xlsx.* Use .csv/,
  );
});

test('shows text as text, and says when it cannot read the language', async () => {
  const { stdout } = await run(predict, {
    input: 'a \u001b[2J day\n这是一个关于天气的中文句子我们今天去公园散步\n',
  });
  expect(stdout).not.toContain('\u001b');
  expect(stdout).toContain('unsupported language');
});

describe('a file long enough for workers', () => {
  const texts = Array.from(
    { length: 60_000 },
    (_, row) => `you very good ${TINY_WORDS[row % 37]} ${TINY_WORDS[row % 31]} friend`,
  );
  const args = [...predict, '--json', '--workers', '2', '--file', file('long.txt', texts.join('\n'))];

  test('keeps its order', async () => {
    const cycle = (await model.predict(texts.slice(0, 37 * 31))).map((result) => JSON.stringify(result));
    const lines = (await run(args)).stdout.trimEnd().split('\n');
    expect(lines).toHaveLength(texts.length);
    expect(lines.findIndex((line, row) => line !== cycle[row % cycle.length])).toBe(-1);
  });

  test('ends quietly when its reader leaves', async () => {
    const { child, done } = start(args);
    let lines = 0;
    child.stdout.on(
      'data',
      (data: string) => (lines += data.split('\n').length) > 50_000 && child.stdout.destroy(),
    );
    expect(await done).toMatchObject({ status: 0, stderr: expect.not.stringMatching(/error/i) });
  });
});
