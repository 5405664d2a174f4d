import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import pLimit from 'p-limit';
import { readWhole, spool, withFile } from '../../../service/files.js';
import { Store } from '../../../service/store/store.js';
import { newStore, type TestStore } from '../support/stores.js';

let store: TestStore;
beforeEach(async () => void (store = await newStore()));
afterEach(() => store.remove());

test('writes, lists, reads and deletes', async () => {
  const { objects } = store;
  expect(await objects.list('a/')).toEqual([]);
  expect(await objects.read('a/b/c')).toBeUndefined();
  await Promise.all([objects.write('a/b/c', 'é'), objects.write('a/d', ''), objects.write('ab/e', 'x')]);
  expect((await objects.list('a/')).sort()).toEqual(['a/b/c', 'a/d']);
  expect([await objects.read('a/b/c'), await objects.read('a/d')]).toEqual(['é', '']);
  await objects.delete('a/b/c');
  await objects.delete('a/never/there');
  expect(await objects.list('a/')).toEqual(['a/d']);
});

test('carries a file whole, and an open one outlives its key', async () => {
  const bytes = randomBytes(9_000_001);
  await withFile(spool(Readable.from([bytes])), (file) => store.objects.write('a/file', file));
  await withFile(store.objects.open('a/file'), async ({ fd }) => {
    await store.objects.delete('a/file');
    expect((await readWhole(fd)).equals(bytes)).toBe(true);
  });
});

test('keeps every row of feedback that is sent at once, past one page of a listing', async () => {
  const models = new Store(store.objects);
  const rows = Array.from({ length: 1005 }, (_, index) => ({ text: `line\n${index}`, toxic: 1 }));
  await pLimit(16).map(rows, (row) => models.appendFeedback(row));
  const lines = (await text(Readable.from(await models.readFeedback()))).trimEnd().split('\n');
  expect(lines.sort()).toEqual(rows.map((row) => JSON.stringify(row)).sort());
});

test('refuses a store of a newer format', async () => {
  await store.objects.write('format.json', '{"format":2}');
  await expect(new Store(store.objects).read()).rejects.toThrow(/format 2.*Upgrade/);
});

test('reads the layout of format 1', async () => {
  await store.objects.write('format.json', '{"format":1}');
  await store.objects.write('models/forum/0123456789abcdef.json', '{"version":"0123456789abcdef"}');
  await store.objects.write('models/forum/active-0000000009-local', '');
  await store.objects.write('models/forum/active-0000000010-0123456789abcdef', '');
  expect((await new Store(store.objects).read()).get('forum')).toMatchObject({
    records: [{ version: '0123456789abcdef' }],
    activations: [{ target: '0123456789abcdef' }, { target: 'local' }],
  });
});
