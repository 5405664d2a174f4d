import { readDataset, type DatasetOptions } from '../../../core/data/dataset.js';
import { scratchFiles } from '../../support/files.js';

const file = scratchFiles();
const TOXICITY = { known: ['toxic', 'severe_toxic', 'insult'] };
const SENTIMENT = { known: ['positive'] };

/** One row for each value, under the header `text,<header>`. */
async function read(header: string, values: (string | number)[], options?: DatasetOptions) {
  const csv = [`text,${header}`, ...values.map((value, row) => `row ${row},${value}`)].join('\n');
  const { labels, head, examples } = await readDataset(file('a.csv', csv), options);
  return { labels, head, targets: examples.map(({ targets }) => targets) };
}

test('reads each way of writing a label', async () => {
  const { targets } = await read('toxic', [
    '1',
    '0',
    'TRUE',
    'no',
    ' Yes ',
    '"0,25"',
    '1.0',
    '5e-1',
    '80%',
    '',
    'N/A',
  ]);
  expect(targets.flat()).toEqual([1, 0, 1, 0, 1, 0.25, 1, 0.5, 0.8, NaN, NaN]);
});

test("reads the layout of Kaggle's train.csv", async () => {
  const csv =
    '"id","comment_text","toxic","severe_toxic"\n"00a1","Two\n""lines""",0,0\n"1e10","you fool",1,0\n';
  expect(await readDataset(file('train.csv', csv))).toEqual({
    labels: ['toxic', 'severe_toxic'],
    head: 'sigmoid',
    examples: [
      { text: 'Two\n"lines"', targets: [0, 0], line: 2 },
      { text: 'you fool', targets: [1, 0], line: 4 },
    ],
  });
});

test('ids, dates, users and counts are no labels', async () => {
  const rows = ['0,2024-01-01,ann,0,7,1,0', '1,2024-01-01,ann,1,12,0,1', '1,2024-01-02,bob,0,0,1,1'];
  expect((await read('userId,posted,author,likes,karma,Spam,is_reply', rows)).labels).toEqual(['spam']);
});

test.each(['maybe', '2', '-1', '1.5'])('one bad cell (%s) is an error with its line', async (bad) => {
  await expect(read('rude,spam', ['0,0', '1,1', `0,${bad}`, '1,0'])).rejects.toThrow(
    /line 4: .* column "spam"/,
  );
});

test('--labels picks and renames columns', async () => {
  expect((await read('A,b,c', ['0,1,0'], { labels: ['B', 'a', 'absent'] })).targets).toEqual([[1, 0]]);
  expect((await read('removed', [1], { labels: ['removed=toxic'] })).labels).toEqual(['toxic']);
  await expect(read('a', [1], { labels: ['b'] })).rejects.toThrow(/no column b\. .* are: a/);
  await expect(read('id', [1])).rejects.toThrow(/no label column/);
});

test.each<[(string | number)[], string | undefined, number[]]>([
  [['WAHR', 'FALSCH', ''], undefined, [1, 0, NaN]],
  [['x', '', ' X'], undefined, [1, 0, 1]],
  [[1, 0, 'true', 0.25, ''], 'status:0=toxic', [0, 1, 0, 0.75, NaN]],
  [[1, 0, 'spam', 'Trash'], 'status:spam+trash=toxic', [0, 0, 1, 1]],
  [[1, -1, 2], 'status:-1=toxic', [0, 1, 0]],
  [['gone', ''], 'status:gone=toxic', [1, 0]],
])('reads the cells %j with --labels %s', async (cells, asked, targets) => {
  expect((await read('Status', cells, { labels: asked ? [asked] : [] })).targets.flat()).toEqual(targets);
});

test('for classes that a model lacks, the message gives the --labels that works', async () => {
  const cells = ['approved', 'removed', 'approved', 'Removed'];
  const options = { ...TOXICITY, knownHead: 'sigmoid' as const };
  const { message } = await read('Mod Status', cells, options).catch((error) => error);
  const labels = [message.split('--labels ')[1]];
  expect(await read('Mod Status', cells, { ...options, labels })).toMatchObject({
    labels: ['toxic'],
    targets: [[0], [1], [0], [1]],
  });
  await expect(read('a', cells, { labels: ['a:gone=toxic'] })).rejects.toThrow(
    /no "gone".* approved, removed/,
  );
});

test("columns take a model's spelling and order", async () => {
  expect(await read('Severe Toxic,isToxic', ['0,1'], TOXICITY)).toMatchObject({
    labels: ['toxic', 'severe_toxic'],
    targets: [[1, 0]],
  });
  expect((await read('Label', [0, 1], TOXICITY)).labels).toEqual(['toxic']);
  expect((await read('spam', [0, 1], TOXICITY)).labels).toEqual(['spam']);
  expect((await read('label', [0, 1], { known: ['ham', 'spam'], knownHead: 'softmax' })).labels).toEqual([
    'label',
  ]);
});

test('class names and class ids give a softmax head', async () => {
  expect(await read('topic', ['Sport', 'art', 'sport ', '', 'ART'])).toEqual({
    labels: ['art', 'sport'],
    head: 'softmax',
    targets: [
      [0, 1],
      [1, 0],
      [0, 1],
      [NaN, NaN],
      [1, 0],
    ],
  });
  expect((await read('class', [0, 1, 2, 2])).labels).toEqual(['0', '1', '2']);
  expect(await read('label', ['b', 'a'], { known: ['A', 'B'] })).toMatchObject({
    labels: ['A', 'B'],
    head: 'softmax',
  });
  await expect(read('topic,mood', Array(2).fill(['art,calm', 'sport,tense']).flat())).rejects.toThrow(
    /Choose among topic, mood/,
  );
});

test.each<[string[], DatasetOptions, string[], number[]]>([
  [['Toxic', 'clean'], TOXICITY, ['toxic'], [1, 0]],
  [['toxic', 'non-toxic'], TOXICITY, ['toxic'], [1, 0]],
  [['offensive', 'not offensive'], TOXICITY, ['toxic'], [1, 0]],
  [['insult', 'toxic', 'ok'], TOXICITY, ['toxic', 'insult'], [NaN, 1, 1, NaN, 0, 0]],
  [['Negative', 'neutral', 'POSITIVE'], SENTIMENT, ['positive'], [0, 0.5, 1]],
  [['negative'], SENTIMENT, ['positive'], [0]],
])("reads the classes %j as a sigmoid model's scores", async (classes, options, labels, targets) => {
  const dataset = await read('label', classes, options);
  expect({ ...dataset, targets: dataset.targets.flat() }).toEqual({ labels, head: 'sigmoid', targets });
});

test('classes with no plain meaning are not guessed', async () => {
  expect((await read('label', ['red', 'green'], TOXICITY)).head).toBe('softmax');
  expect((await read('label', ['angry', 'neutral'], SENTIMENT)).head).toBe('softmax');
});

test('a misspelt class is an error with its line', async () => {
  const classes = [...Array(10).fill('billing'), 'biling', 'other'];
  await expect(read('label', classes)).rejects.toThrow(/line 12: "biling" .* "billing"/);
});

test('reads spans, and refuses those outside the text', async () => {
  const jsonl = '{"text":"you fool","toxic":true,"spans":[[4,8]]}\n{"text":"hi","toxic":null}\n';
  const { labels, examples } = await readDataset(file('a.jsonl', jsonl));
  expect([labels, ...examples.map(({ spans }) => spans)]).toEqual([['toxic'], [[4, 8]], undefined]);
  await expect(read('toxic,spans', ['1,"[[0,99]]"'])).rejects.toThrow(/line 2: the spans/);
});

test('a file with nothing to learn from is refused', async () => {
  await expect(read('toxic', [])).rejects.toThrow(/no rows/);
  await expect(readDataset(file('a.csv', 'text,toxic\n,1\n,0\n'))).rejects.toThrow(
    /nothing in its text column/,
  );
});
