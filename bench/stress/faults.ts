import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_TOKEN, eventually, type TestServer } from '../../test/support/server.js';
import { calls, MODEL, upload, type Run, type Scenario } from './scenario.js';
import { atRate, backToBack } from './traffic.js';

/** Longer than the server waits for a request to arrive, and then to notice. */
const PATIENCE_MS = 40_000;

async function underTraffic({ server, check }: Run, fault: () => Promise<void>): Promise<void> {
  const done = new AbortController();
  const [predict, explain] = await Promise.all([
    atRate(server.url, calls.predict, 200, done.signal),
    backToBack(server.url, calls.explain, 2, done.signal),
    fault().finally(() => done.abort()),
  ]);
  check(
    'other requests get only 200s',
    predict.hasOnly(200) && explain.hasOnly(200),
    `${predict}; ${explain}`,
  );
}

async function activeVersion(server: TestServer): Promise<string> {
  return (await server.post(`${MODEL}/predict`, { text: 'a' })).body.model.version;
}

async function reaches(server: TestServer, metric: string, value: number): Promise<void> {
  const deadline = AbortSignal.timeout(PATIENCE_MS);
  await eventually(async () => deadline.aborted || (await server.metric(metric)) === value);
}

export const workers: Scenario = (run) =>
  underTraffic(run, async () => {
    const { server, check } = run;
    const ready = await server.metric('priorlens_workers');
    let kills = 0;
    // Two at once leave the usual server with no worker for a moment.
    for (const together of [1, 1, 1, 1, Math.min(2, ready)]) {
      await sleep(500);
      for (const goal = kills + together; kills < goal;) {
        server.killWorker();
        kills++;
        await reaches(server, 'priorlens_worker_deaths', kills);
      }
      await reaches(server, 'priorlens_workers', ready);
    }
    const now = await server.metric('priorlens_workers');
    check('killed workers are replaced', now === ready, `${kills} killed, ${now} of ${ready} ready`);
  });

function open({ url }: TestServer, start: string): Socket {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
  socket.write(start);
  return socket;
}

function head(line: string, bytes: number): string {
  return `${line} HTTP/1.1\r\nhost: a\r\nauthorization: Bearer ${ADMIN_TOKEN}\r\ncontent-length: ${bytes}\r\n\r\n`;
}

export const clients: Scenario = (run) =>
  underTraffic(run, async () => {
    const { server, check } = run;
    const dripping = [`POST ${MODEL}/predict HTTP/1.1\r\nx:`, head(`POST ${MODEL}/predict`, 1000)].flatMap(
      (start) => Array.from({ length: 200 }, () => open(server, start).resume()),
    );
    const drip = setInterval(() => dripping.forEach((socket) => socket.write(' ')), 1000);
    const stalled = [...dripping, open(server, head(`PUT ${MODEL}`, 1e6)).resume()];
    const patience = sleep(PATIENCE_MS);

    const body = calls.explain.body!().replace(/}$/, ',"methods":["lime"],"lime":{"samples":50000}}');
    for (let count = 0; count < 200; count++) {
      const socket = open(server, head(`POST ${MODEL}/explain`, Buffer.byteLength(body)) + body);
      await sleep(10);
      await once(count % 2 ? socket.destroy() : socket.resetAndDestroy(), 'close');
    }
    const lime = await backToBack(server.url, calls.lime, 1, AbortSignal.timeout(1000));
    check('the work of clients that left is dropped', lime.hasOnly(200) && lime.count(200) > 1, lime);

    await patience;
    clearInterval(drip);
    const left = stalled.filter(({ closed }) => !closed).length;
    check('slow clients are cut off', left === 0, `${left} of ${stalled.length} still open`);
  });

/** A limit on the size of the server's files (Linux) stands in for a full disk, which would take root. */
export const disk: Scenario = (run) =>
  underTraffic(run, async () => {
    const { server, check } = run;
    const limit = (bytes: string): unknown =>
      execFileSync('prlimit', [`--pid=${server.child.pid}`, `--fsize=${bytes}:`]);
    const before = await activeVersion(server);
    limit('4096');
    const status = await upload(server);
    check(
      'an upload to a full disk changes nothing',
      status === 507 && (await activeVersion(server)) === before,
      status,
    );
    limit('unlimited');
    const retried = await upload(server);
    check('it works once there is room', retried === 201, retried);
  });

export const store: Scenario = (run) =>
  underTraffic(run, async () => {
    const { server, check } = run;
    await upload(server);
    const before = await activeVersion(server);
    renameSync(server.store, `${server.store}-away`);
    server.killWorker();
    await sleep(3000);
    const status = await upload(server);
    check(
      'the last version serves on, with new workers too',
      (await activeVersion(server)) === before,
      before,
    );
    check('changes are refused', status === 503, status);
    renameSync(`${server.store}-away`, server.store);
    const retried = await upload(server);
    check('they work once the store is back', retried === 201, retried);
  });
