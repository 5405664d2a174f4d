import { Readable } from 'node:stream';
import { spool, withFile } from '../../../service/files.js';
import { catalogOf } from '../../../service/models/catalog.js';
import { Store, type VersionRecord } from '../../../service/store/store.js';
import { newStore } from '../support/stores.js';

const [OLD, NEW] = ['a'.repeat(16), 'b'.repeat(16)];

async function upload(store: Store, version: string) {
  const activations = (await store.read()).get('forum')?.activations ?? [];
  const record = { version, uploadedAt: new Date().toISOString() } as VersionRecord;
  await withFile(spool(Readable.from([Buffer.from(version)])), (file) => store.add('forum', record, file));
  await store.activate('forum', version, activations);
}

test.each([0, 1, 2, 3])(
  'an upload that dies after %i writes leaves one whole version active',
  async (writes) => {
    const { objects, remove } = await newStore();
    await upload(new Store(objects), OLD);

    let left = writes;
    const dying = Object.create(objects);
    dying.write = (key: string, content: string) =>
      left-- > 0 ? objects.write(key, content) : Promise.reject(new Error('killed'));
    const acknowledged = await upload(new Store(dying), NEW).then(
      () => true,
      () => false,
    );

    const { history, versions } = catalogOf(new Map(), await new Store(objects).read()).get('forum')!;
    expect([acknowledged, history[0].version]).toEqual(writes === 3 ? [true, NEW] : [false, OLD]);
    for (const { version } of versions)
      expect(await objects.read(`models/forum/${version}.onnx`)).toBe(version);
    remove();
  },
);
