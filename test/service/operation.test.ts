import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { spec } from '../support/openapi.js';
import {
  ADMIN_TOKEN,
  eventually,
  KILLABLE_WORKERS,
  startServer,
  type TestServer,
} from '../support/server.js';
import { tinyModel } from '../support/tiny-model.js';

const PREDICT = '/v1/models/toxicity/predict';
const EXPLAIN = '/v1/models/toxicity/explain';

const longText = Array.from({ length: 300 }, (_, index) => `word${index}x`).join(' ');
const limeOf = (texts: number) => ({
  texts: Array(texts).fill(longText),
  methods: ['lime'],
  lime: { samples: 50_000 },
});

/** Starts a request that would take minutes, and returns the way to walk away from it. */
function startEndless(server: TestServer) {
  const controller = new AbortController();
  const options = { method: 'POST', body: JSON.stringify(limeOf(256)), signal: controller.signal };
  fetch(server.url + EXPLAIN, options).catch(() => {});
  return () => controller.abort();
}

const reaches = (server: TestServer, metric: string, value: number) =>
  eventually(async () => (await server.metric(metric)) === value);

describe('with one worker and a short queue', () => {
  let server: TestServer;
  beforeAll(
    async () => void (server = await startServer({ args: ['--queue', '8'], node: KILLABLE_WORKERS })),
  );
  afterAll(() => server.stop());

  test('listens on loopback, and says which device it uses', () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(server.logs.find(({ msg }) => msg === 'listening').device).toBe('cpu');
  });

  test('LIME holds up no cheap request, overload gets 429, and work is dropped when its client leaves', async () => {
    const leaveRunning = startEndless(server);
    await reaches(server, 'priorlens_running_batches', 1);
    const leaveQueued = startEndless(server);
    await reaches(server, 'priorlens_queued_requests', 1);

    const refused = await server.post(EXPLAIN, limeOf(1));
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '1']);
    const cheap = await Promise.all([
      server.get('/healthz'),
      server.post(PREDICT, { text: 'a fine day' }),
      server.post(EXPLAIN, { text: 'a fine day '.repeat(9000) }),
    ]);
    expect(cheap.map(({ status }) => status)).toEqual([200, 200, 200]);

    leaveQueued();
    await reaches(server, 'priorlens_queued_requests', 0);
    leaveRunning();
    await reaches(server, 'priorlens_running_batches', 0);
    expect((await server.post(EXPLAIN, { text: 'a fine day', methods: ['lime'] })).status).toBe(200);
  });

  test('a worker that dies is replaced, and its requests are still answered', async () => {
    const pending = server.post(EXPLAIN, limeOf(2));
    await reaches(server, 'priorlens_running_batches', 1);
    server.killWorker();
    await reaches(server, 'priorlens_worker_deaths_total', 1);
    expect((await server.post(PREDICT, { text: 'a' })).status).toBe(200);
    expect((await pending).status).toBe(200);
    expect((await server.get('/readyz')).status).toBe(200);
  });

  test('each text gets its own language, also when the detector dies, and then a worker', async () => {
    const samples = {
      de: 'das ist heute ein sehr schöner und warmer Tag in der Stadt',
      fr: "c'est aujourd'hui une très belle journée dans notre ville",
    };
    const codes = Array.from({ length: 200 }, (_, index) => (index % 3 ? 'de' : 'fr'));
    for (let round = 0; round < 10; round++) {
      const pending = server.post(PREDICT, { texts: codes.map((code) => samples[code]) });
      if (round === 2) server.killDetector();
      if (round === 6) server.killWorker();
      expect((await pending).body.results.map(({ language }) => language.code)).toEqual(codes);
    }
    await reaches(server, 'priorlens_worker_deaths_total', 2);
    await reaches(server, 'priorlens_workers', 1);
  });

  test('SIGTERM finishes the requests in flight, and logs them', async () => {
    const pending = server.post(EXPLAIN, limeOf(3));
    await reaches(server, 'priorlens_running_batches', 1);
    const exited = server.stop('SIGTERM');
    await sleep(10);
    server.child.kill('SIGTERM');
    expect((await pending).body.results).toHaveLength(3);
    expect(await exited).toBe(0);
    expect(server.logs.at(-1)).toMatchObject({ status: 200, texts: 3 });
  });
});

test('a new worker never serves a file that was overwritten under the old version', async () => {
  const server = await startServer({ node: KILLABLE_WORKERS });
  writeFileSync(join(server.store, '../toxicity.onnx'), tinyModel({ seed: 2 }));
  server.killWorker();
  await reaches(server, 'priorlens_workers', 0);
  const statuses = [(await server.post(PREDICT, { text: 'a' })).status, (await server.get('/readyz')).status];
  await server.stop();
  expect(statuses).toEqual([503, 503]);
});

describe('with API keys', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer({
      env: { PRIORLENS_API_KEYS: 'secret-1, secret-2', PRIORLENS_LOG_LEVEL: 'debug' },
    });
  });
  afterAll(() => server.stop());

  test('every route under /v1 needs one, and a key is no admin token', async () => {
    for (const [path, operations] of Object.entries<any>(spec.paths)) {
      for (const [method, { security }] of Object.entries<any>(operations)) {
        const status = async (token?: string) =>
          (await server.call(method.toUpperCase(), path.replaceAll(/[{}]/g, ''), undefined, token)).status;
        const isOpen = !path.startsWith('/v1/');
        expect([path, await status(), await status('secret')]).toEqual([
          path,
          ...Array(2).fill(isOpen ? 200 : 401),
        ]);
        expect([path, (await status('secret-2')) === 401]).toEqual([
          path,
          Boolean(security?.[0]?.adminToken),
        ]);
        expect(await status(ADMIN_TOKEN)).not.toBe(401);
      }
    }
  });

  test('requests are logged by id, and no text or key reaches the log or the metrics', async () => {
    await server.post(PREDICT, '{"text": secret text', 'secret-1');
    await server.post(EXPLAIN, { text: 'secret text', label: 'secret' }, 'secret-1');
    await server.get('/v1/models/toxicity/neighbors?word=secret', 'secret-1');
    await server.get('/secret?key=secret-1');
    const { headers } = await server.post(PREDICT, { texts: ['secret', 'text'] }, 'secret-1');
    const line = await eventually(() => server.logs.find(({ id }) => id === headers.get('x-request-id')));
    expect(line).toMatchObject({
      route: '/v1/models/:name/predict',
      status: 200,
      model: 'toxicity',
      texts: 2,
    });
    expect(JSON.stringify(server.logs) + (await server.get('/metrics')).text).not.toMatch(/secret/);
    expect(await server.metric('priorlens_texts_total')).toBe(2);
  });

  test("keeps a caller's request id only if it is plain", async () => {
    const idFor = async (id: string) =>
      (await fetch(`${server.url}/healthz`, { headers: { 'x-request-id': id } })).headers.get('x-request-id');
    expect(await idFor('trace-7')).toBe('trace-7');
    expect(await idFor('<b>')).toMatch(/^[\w-]{36}$/);
  });
});

test.each([
  [{ args: ['--device', 'cuda'] }, /CUDA provider did not load/],
  [{ args: ['--model', 'forum=package.json'] }, /"forum" did not load/],
  [{ args: ['--store', 's3://bucket'] }, /AWS_ACCESS_KEY_ID/],
  [{ args: ['--store', 'package.json'] }, /store cannot be used/],
  [{ env: { PRIORLENS_HOST: '' } }, /PRIORLENS_HOST/],
  [{ env: { PRIORLENS_FEEDBACK: 'maybe' } }, /true or false/],
  [{ env: { PRIORLENS_API_KEYS: ',' } }, /holds no key/],
])('does not start with %j', async (options, cause) => {
  const failure = await startServer(options).catch((error) => error);
  expect(failure.message).toMatch(/code 1: error: /);
  expect(failure.message).toMatch(cause);
});
