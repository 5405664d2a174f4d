import { setTimeout as sleep } from 'node:timers/promises';
import { loadModel } from '../../../core/index.js';
import { expectToMatchSchema } from '../../support/openapi.js';
import { eventually, startServer, type TestServer } from '../../support/server.js';
import { tinyModel } from '../../support/tiny-model.js';
import { newStore, type TestStore } from '../support/stores.js';

const MODEL = '/v1/models/toxicity';
const text = 'you are a very nice idiot';

let store: TestStore;
let a: TestServer;
let b: TestServer;
const startReplica = () => startServer({ args: ['--store', store.location], env: store.env });
beforeAll(async () => {
  store = await newStore();
  [a, b] = await Promise.all([startReplica(), startReplica()]);
});
afterAll(async () => {
  await Promise.all([a.stop(), b.stop()]);
  store.remove();
});

const served = async (server: TestServer, query = '') =>
  (await server.post(`${MODEL}/predict${query}`, { text })).body.model?.version;
const serves = (server: TestServer, version: string) =>
  eventually(async () => (await served(server)) === version);

async function upload(server: TestServer, seed: number, query = '') {
  const { status, body } = await server.admin('PUT', MODEL + query, tinyModel({ seed }));
  expect([status, body.name]).toEqual([201, 'toxicity']);
  return body.version as string;
}

test('a swap drops no request, and each reply comes from the version that it names', async () => {
  const expected = new Map<string, unknown>();
  for (const seed of [1, 2]) {
    const model = await loadModel(tinyModel({ seed }));
    expected.set(model.version, await model.predict([text]));
  }
  const [, next] = expected.keys();
  const traffic = [a, a, b, b].map(async (server) => {
    for (let version; version !== next; await sleep(2)) {
      const { body } = await server.post(`${MODEL}/predict`, { text });
      version = body.model.version;
      expect(body.results).toEqual(expected.get(version));
    }
  });
  expect(await upload(a, 2)).toBe(next);
  expect(await served(a)).toBe(next);
  await Promise.all(traffic);
  const request = { text, methods: ['ig', 'lime'] };
  expect((await a.post(`${MODEL}/explain`, request)).text).toBe(
    (await b.post(`${MODEL}/explain`, request)).text,
  );
});

test('upload without activating, pin, activate, roll back and delete', async () => {
  const before = await served(a);
  const staged = await upload(a, 3, '?activate=false');
  expect([await served(a), await served(a, `?version=${staged}`)]).toEqual([before, staged]);

  expect((await b.admin('POST', `${MODEL}/versions/${staged}/activate`)).body.version).toBe(staged);
  expect((await a.admin('DELETE', `${MODEL}/versions/${staged}`)).status).toBe(409);
  expect((await a.admin('POST', `${MODEL}/rollback`)).body.version).toBe(before);
  expect((await b.admin('DELETE', `${MODEL}/versions/${staged}`)).status).toBe(204);
  expect((await b.post(`${MODEL}/predict?version=${staged}`, { text })).status).toBe(404);

  const local = (await a.admin('POST', `${MODEL}/rollback`)).body.version;
  expect((await a.admin('POST', `${MODEL}/rollback`)).status).toBe(409);
  expect((await a.admin('DELETE', MODEL)).status).toBe(409);
  await serves(b, local);
  const { body } = await b.get(MODEL);
  expectToMatchSchema('ModelInfo', body);
  expect(body.versions).toMatchObject([
    { version: before, active: false },
    { version: local, active: true },
  ]);
});

test('two uploads at once lose neither version, and the replicas agree on one', async () => {
  const both = await Promise.all([upload(a, 4), upload(b, 5)]);
  await eventually(async () => (await a.get(MODEL)).text === (await b.get(MODEL)).text);
  const active = await served(a);
  const previous = (await a.admin('POST', `${MODEL}/rollback`)).body.version;
  expect([active, previous].sort()).toEqual(both.sort());
});

test('an acknowledged upload survives a kill', async () => {
  const version = await upload(a, 6);
  await a.stop('SIGKILL');
  a = await startReplica();
  expect(await served(a)).toBe(version);
  await serves(b, version);
});

test('replicas keep serving while the store is down, and refuse changes', async () => {
  const version = await served(a);
  store.setUp(false);
  await eventually(async () => (await a.metric('priorlens_store_up')) === 0);
  expect([await served(a), await served(b), (await a.get('/readyz')).status]).toEqual([
    version,
    version,
    200,
  ]);
  expect((await a.admin('POST', `${MODEL}/rollback`)).status).toBe(503);
  store.setUp(true);
  await serves(b, (await a.admin('POST', `${MODEL}/rollback`)).body.version);
});

test('a stored file that has been damaged is never served, and a new upload mends it', async () => {
  const [before, version] = [await served(a), await upload(a, 7, '?activate=false')];
  await store.objects.write(`models/toxicity/${version}.onnx`, 'damaged');
  expect((await b.admin('POST', `${MODEL}/versions/${version}/activate`)).status).toBe(503);
  expect(await served(b)).toBe(before);
  await upload(b, 7);
  expect(await served(b)).toBe(version);
});

test('a new model may have any labels, and can be deleted whole', async () => {
  await a.admin('PUT', '/v1/models/spam', tinyModel({ labels: ['ham', 'spam'], head: 'softmax' }));
  const { body } = await a.post('/v1/models/spam/predict', { text });
  expect(Object.keys(body.results[0].scores)).toEqual(['ham', 'spam']);
  expect((await b.admin('DELETE', '/v1/models/spam')).status).toBe(204);
  expect((await b.post('/v1/models/spam/predict', { text })).status).toBe(404);
  expect(await store.objects.list('models/spam/')).toEqual([]);
});
