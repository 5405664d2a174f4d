import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { toSpreadsheetCsv } from '../../../core/data/spreadsheet.js';
import { openTable, type TableOptions } from '../../../core/data/table.js';
import { readTerms } from '../../../core/data/terms.js';
import { scratchFiles } from '../../support/files.js';

const file = scratchFiles();

async function rowsOf(name: string, content: string | Uint8Array, options?: TableOptions) {
  const rows = [];
  for await (const batch of (await openTable(file(name, content), options)).batches) rows.push(...batch);
  return rows;
}
const textsOf = async (...args: Parameters<typeof rowsOf>) => (await rowsOf(...args)).map(({ text }) => text);

const CLEAN = 'id,text\n1,"hi, you"\n2,naïve\n';

test.each<[string, string, string | Uint8Array]>([
  ['commas', 'a.csv', CLEAN],
  ['semicolons', 'a.csv', 'id;text\n1;hi, you\n2;naïve'],
  ['pipes', 'a.csv', 'id|text\n1|hi, you\n2|naïve'],
  ['ids under the name of a text', 'a.csv', 'Comment,Post\n17,"hi, you"\nc18,naïve\n'],
  ['the same in JSON Lines', 'a.jsonl', '{"comment":1,"raw":"hi, you"}\n{"comment":2,"raw":"naïve"}'],
  ['a text beside its parent', 'a.csv', 'post,text\na b,"hi, you"\na b,naïve\n'],
  ['a name of two words', 'a.csv', CLEAN.replace('text', 'Post Content')],
  ['tabs in a .txt file', 'a.txt', 'id\ttext\n1\thi, you\n2\tnaïve\n'],
  ['a byte-order mark and CRLF', 'a.csv', '\ufeff"text",id\r\n"hi, you",1\r\nnaïve,2\r\n'],
  ['CR and mixed line ends', 'a.csv', 'id,text\r1,"hi, you"\r\n2,naïve\n'],
  ['empty rows', 'a.csv', '\nid,text\n\n1,"hi, you"\n  \n,\n2,naïve\n,,\n'],
  ['a title that is a column name', 'a.csv', `Comments\nExported by,admin\n\n${CLEAN}`],
  ['a padded title', 'a.csv', `Comments,\n,\n${CLEAN}`],
  ['a title in a file with no extension', 'export', `My forum, March\n${CLEAN}`],
  ["Excel's separator line", 'a.csv', 'sep=;\nid;text\n1;hi, you\n2;naïve\n'],
  ['spaces after separators', 'a.csv', 'id, text\n1, "hi, you"\n2, naïve\n'],
  ['another case and name', 'a.CSV', 'ID,Comment Text \n1,"hi, you"\n2,naïve\n'],
  ['trailing separators', 'a.csv', 'id,text,\n1,"hi, you",\n2,naïve\n'],
  ['one column with bare commas', 'a.csv', 'Text\nhi, you\nnaïve\n'],
  ['gzip under any name', 'a.bin', gzipSync(CLEAN)],
  ['JSON Lines', 'a.jsonl', '{"text":"hi, you"}\r\n\n{"id":2,"Text":"naïve"}'],
  ['JSON Lines with no extension', 'export', '{"body":"hi, you"}\n{"body":"naïve"}\n'],
  ['plain lines', 'a.txt', 'hi, you\r\n\r\nnaïve\r\n'],
])('reads %s', async (_, name, content) => {
  expect(await textsOf(name, content)).toEqual(['hi, you', 'naïve']);
});

test.each([
  [['Like, comment, subscribe', 'no thanks']],
  [['great stuff', 'comment', 'text', 'more']],
  [['{not json}', '"quoted', 'a,b,c']],
  [['well,well', 'fine']],
  [['first', 'like, comment, share', 'no, no, no']],
])('plain lines that resemble a table lose nothing: %j', async (lines) => {
  expect(await textsOf('a.txt', lines.join('\n'))).toEqual(lines);
});

test('a stray quote is text', async () => {
  const texts = ['a 5" disk', '"Hello" she said'];
  expect(await textsOf('a.tsv', `text\tid\n${texts[0]}\t1\n${texts[1]}\t2\n`)).toEqual(texts);
});

test('the options settle what the file does not', async () => {
  await expect(rowsOf('export', 'id,said\n1,hi\n')).rejects.toThrow(/columns are: id, said.*--text-column/);
  expect(await textsOf('export', 'id,said\n1,hi\n', { textColumn: 'SAID' })).toEqual(['hi']);
  expect(await textsOf('a.csv', 'text,id\n', { format: 'lines' })).toEqual(['text,id']);
});

test('any cells come back as written, with their lines, across chunk borders', async () => {
  const unit = fc.constantFrom('a', ' ', '"', ',', ';', '\t', '\n', '\r\n', 'é', '🙂');
  const texts = fc.array(fc.string({ unit, maxLength: 30 }), { minLength: 1, maxLength: 20 });
  const property = fc.asyncProperty(
    texts,
    fc.constantFrom(',', ';', '\t'),
    fc.boolean(),
    async (few, delimiter, crlf) => {
      const many = Array.from({ length: 5000 }, (_, index) => few[index % few.length]);
      const records = [['id', 'text'], ...many.map((text, id) => [id, text])];
      const csv = stringify(records, {
        delimiter,
        record_delimiter: crlf ? '\r\n' : '\n',
        quoted_match: /[\r\n]/,
      });
      const rows = await rowsOf('a.csv', csv);
      let line = 2;
      const expected = many.map(
        (text) => `${(line += text.split('\n').length) - text.split('\n').length} ${text}`,
      );
      expect(rows.map(({ line, text }) => `${line} ${text}`).join()).toBe(expected.join());
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test.each<[string, string, string | Uint8Array, RegExp]>([
  [
    'a long row',
    'a.csv',
    'id,text\n1,"a\nb"\n2,hi, you\n',
    /line 4: the header names 2 columns, and this row has 3/,
  ],
  ['a short row', 'a.csv', 'id,text\n1,a\n2\n', /line 3: .* has 1/],
  ['an unclosed quote', 'a.csv', 'id,text\n1,a\n2,"b\n3,c\n', /line 3: a quote/],
  ['a quote that swallows rows', 'a.csv', 'id,text\n1,"b\n2,c\n3,say "d" now\n', /line 2: a quote/],
  ['broken JSON', 'a.jsonl', '{"text":"a"}\n{"text":\n', /line 2: .* not JSON/],
  ['a JSON array', 'a.json', '[{"text":"a"}]', /JSON array.* jq -c/],
  ['an indented array with no extension', 'export', '[\n  {\n    "text": "a"\n  }\n]', /JSON array.* jq -c/],
  [
    'two columns of words',
    'a.csv',
    'Comment,Post\nhi,ho\n',
    /could be the text: Comment, Post.*--text-column/,
  ],
  ['ids for a text', 'a.csv', 'Comment,Said\n1,hi you\n2,ho\n', /no words .* "Comment".*--text-column/],
  ['an object with no text', 'a.jsonl', '{"text":"a"}\n{"id":2}\n', /line 2: .* no "text"/],
  ['a text past the limit', 'a.txt', `a\n${'é'.repeat(60_000)}`, /line 2: the text is 120000 bytes/],
  ['a line with no end', 'a.txt', 'a'.repeat(3_000_000), /line 1: .* limit/],
  ['another encoding', 'a.csv', Buffer.from(CLEAN, 'latin1'), /line 3: this is not UTF-8/],
  ['a cut gzip file', 'a.csv.gz', gzipSync(CLEAN).subarray(0, 25), /Cannot read .* unexpected end/],
  ['two text columns', 'a.csv', 'text,Text\na,b\n', /two columns named/],
])('refuses %s', async (_, name, content, message) => {
  await expect(rowsOf(name, content)).rejects.toThrow(message);
});

test('JSON Lines keep late keys and long ids', async () => {
  const path = file('a.jsonl', '{"text":"a"}\n{"text":"b","id":1234567890123456789,"tags":["x"]}\n');
  const { columns, batches } = await openTable(path, { allColumns: true });
  expect(columns).toEqual(['text', 'id', 'tags']);
  for await (const rows of batches) expect(rows[1].cells).toEqual(['b', '1234567890123456789', '["x"]']);
});

test('no cell of a written CSV is a formula, and numbers stay numbers', () => {
  const formulas = ['=1+1', '+cmd', '-2+3', '@SUM(A1)', ' =1', '\t1'];
  const plain = ['-5', '+0.5', 'a;=1', 'a\rb', 'say "hi"'];
  expect(parse(toSpreadsheetCsv([[...formulas, ...plain]]))).toEqual([
    [...formulas.map((cell) => `'${cell}`), ...plain],
  ]);
});

test('reads terms as people type them', async () => {
  const typed =
    '\ufeff# groups\r\nGay \r\n\r\n- "African  American" # two words\r\nc#, deaf;\tgay\r\n2. nai\u0308ve';
  expect(await readTerms(file('terms.txt', typed))).toEqual([
    'gay',
    'african american',
    'c#',
    'deaf',
    'naïve',
  ]);
  await expect(readTerms(file('terms.txt', '# none\n'))).rejects.toThrow(/no terms.* commented out/);
});
