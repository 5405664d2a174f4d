import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { loadModel } from '../../core/index.js';
import { requestRate } from './http.js';
import { numbered, PEERS, PYTHON, runPeer } from './peer.js';
import { chunks } from '../../core/collections.js';
import { cutTo, milliseconds, MODEL, perSecond, ROUTE, secondsEach, withServer } from './setting.js';
import type { Comparison, Setting } from './setting.js';

const BATCH = 32;
const SECONDS = 5;
/** The comments that both sides explain: few enough for Captum. */
const SHARED_COMMENTS = 20 * BATCH;
const SLOW_PEER_COMMENTS = 8;

export async function ig({ comments, reader, model }: Setting): Promise<Comparison[]> {
  const texts = comments.slice(0, SHARED_COMMENTS);
  const job = { model, ...numbered(reader, texts) };
  const [one, two] = [1, 2].map((threads) => 1 / runPeer('ig', threads, job));
  const batches = chunks(texts, BATCH);
  const load = {
    path: `${ROUTE}/explain`,
    bodies: batches.map((texts) => ({ texts })),
    connections: 8,
    seconds: SECONDS,
  };
  const overHttp = BATCH * (await withServer(2, ({ url }) => requestRate(url, load)));
  const loaded = await loadModel(MODEL, { device: 'cpu' });
  const inProcess = BATCH / (await secondsEach(batches, 2, (batch) => loaded.explain(batch)));
  await loaded.release();
  const row = (work: string, ours: number, peer: number): Comparison => ({
    work,
    ours: perSecond(ours, 'texts'),
    peer: `Captum, ${perSecond(peer, 'texts')}`,
    ratio: ours / peer,
  });
  return [
    row('IG over HTTP, 2 cores', overHttp, Math.max(one, two)),
    row('IG in the library, 1 thread', inProcess, one),
  ];
}

export async function lime(setting: Setting): Promise<Comparison[]> {
  const loaded = await loadModel(MODEL, { device: 'cpu' });
  const rows = [];
  for (const [words, count] of [
    [12, 12],
    [50, 6],
    [200, 3],
  ]) {
    const texts = cutTo(setting, words).slice(0, count);
    const peer = runPeer('lime', 1, { model: setting.model, ...numbered(setting.reader, texts) });
    const ours = await secondsEach(texts, 1.5, (text) => loaded.explain([text], { methods: ['lime'] }));
    rows.push({
      work: `LIME, ${words} words, 1 thread`,
      ours: milliseconds(ours),
      peer: `lime, ${milliseconds(peer)}`,
      ratio: peer / ours,
    });
  }
  await loaded.release();
  return rows;
}

export async function predict({ comments }: Setting): Promise<Comparison[]> {
  const load = { bodies: comments.map((text) => ({ text })), connections: 64, seconds: SECONDS };
  const echo = fork(fileURLToPath(new URL('echo.js', import.meta.url)));
  const [port] = await once(echo, 'message');
  const peer = await requestRate(`http://127.0.0.1:${port}`, { ...load, path: '/echo' }).finally(() =>
    echo.kill(),
  );
  const ours = await withServer(2, ({ url }) => requestRate(url, { ...load, path: `${ROUTE}/predict` }));
  const work = 'Predict over HTTP, one text a request';
  return [
    {
      work,
      ours: perSecond(ours, 'requests'),
      peer: `Express echo, ${perSecond(peer, 'requests')}`,
      ratio: ours / peer,
    },
  ];
}

export async function distilbert({ comments }: Setting): Promise<Comparison[]> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const origin = `http://127.0.0.1:${port}`;
  const peer = spawn(PYTHON, [join(PEERS, 'distilbert_server.py'), String(port), '2'], { stdio: 'inherit' });

  // One request at a time, on the same few comments, for both.
  const bodies = comments.slice(0, SLOW_PEER_COMMENTS).map((text) => ({ text }));
  const pass = (url: string) => async (): Promise<void> => {
    for (const body of bodies) {
      const headers = { 'content-type': 'application/json' };
      const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
      if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
      await response.arrayBuffer();
    }
  };
  const timed = async (url: string): Promise<number> =>
    (await secondsEach([0], 2, pass(url))) / bodies.length;
  try {
    while (peer.exitCode === null && !(await fetch(origin).catch(() => false))) await sleep(500);
    return await withServer(2, async ({ url }) => {
      const rows = [];
      for (const [route, work] of [
        ['predict', 'Predict'],
        ['explain', 'IG'],
      ]) {
        const [theirs, ours] = [await timed(`${origin}/${route}`), await timed(`${url}${ROUTE}/${route}`)];
        const described = `DistilBERT on FastAPI, ${milliseconds(theirs)}`;
        rows.push({
          work: `${work} over HTTP, lone request`,
          ours: milliseconds(ours),
          peer: described,
          ratio: theirs / ours,
        });
      }
      return rows;
    });
  } finally {
    peer.kill();
  }
}
