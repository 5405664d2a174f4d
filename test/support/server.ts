import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { tinyModel } from './tiny-model.js';

export const ADMIN_TOKEN = 'test-admin-token';

export const KILLABLE_WORKERS = ['--import', './dist/bench/stress/kill-workers.js'];

export interface ServerOptions {
  /** More options for `priorlens serve`. */
  args?: string[];
  env?: Record<string, string>;
  /** Options for Node itself. */
  node?: string[];
  /** Stop keeping log lines once the server is up. */
  quiet?: boolean;
  /** Model files by name. `toxicity` and `sentiment` are tiny random models unless given, or `'shipped'`. */
  models?: Record<string, Uint8Array> | 'shipped';
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;

function modelArgs(models: ServerOptions['models'], folder: string) {
  if (models === 'shipped') return [];
  const bands = { names: ['negative', 'neutral', 'positive'], cuts: [0.4, 0.6] };
  const files = { toxicity: tinyModel(), sentiment: tinyModel({ labels: ['positive'], bands }), ...models };
  return Object.entries(files).flatMap(([name, bytes]) => {
    writeFileSync(join(folder, `${name}.onnx`), bytes);
    return ['--model', `${name}=${join(folder, `${name}.onnx`)}`];
  });
}

/** Starts the built `priorlens serve` on a free port, with one worker, its own store and `ADMIN_TOKEN`. */
export async function startServer({ args = [], env = {}, node = [], quiet, models }: ServerOptions = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'priorlens-test-'));
  const store = join(folder, 'store');
  const defaults = ['--port', '0', '--workers', '1', '--store', store, ...modelArgs(models, folder)];
  const child = spawn(process.execPath, [...node, 'dist/cli/main.js', 'serve', ...defaults, ...args], {
    env: { PATH: process.env.PATH, PRIORLENS_ADMIN_TOKEN: ADMIN_TOKEN, ...env },
  });
  const exited = once(child, 'close').then(([code]) => {
    rmSync(folder, { recursive: true, force: true });
    return code as number | null;
  });

  const logs: any[] = [];
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const url = await new Promise<string>((resolve, reject) => {
    const lines = createInterface(child.stdout).on('line', (line) => {
      const entry = JSON.parse(line);
      logs.push(entry);
      if (entry.msg !== 'listening') return;
      if (quiet) lines.close();
      child.stdout.resume();
      resolve(entry.url);
    });
    void exited.then((code) => reject(new Error(`The server ended with code ${code}: ${stderr}`)));
  });

  /** Sends a string or bytes as they are, and anything else as JSON. */
  async function call(method: string, path: string, body?: unknown, token?: string) {
    const isRaw = typeof body === 'string' || ArrayBuffer.isView(body);
    const response = await fetch(url + path, {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: isRaw ? (body as BodyInit) : JSON.stringify(body),
    });
    const { status, headers } = response;
    const text = await response.text();
    return { status, headers, text, body: headers.get('content-type')?.includes('json') && JSON.parse(text) };
  }

  return {
    url,
    store,
    child,
    /** The parsed log lines so far. */
    logs,
    exited,
    call,
    get: (path: string, token?: string) => call('GET', path, undefined, token),
    post: (path: string, body?: unknown, token?: string) => call('POST', path, body, token),
    admin: (method: string, path: string, body?: unknown) => call(method, path, body, ADMIN_TOKEN),
    /** The sum of the samples whose line starts with `prefix`. */
    async metric(prefix: string) {
      const lines = (await call('GET', '/metrics')).text
        .split('\n')
        .filter((line) => line.startsWith(prefix));
      return lines.reduce((total, line) => total + Number(line.split(' ').at(-1)), 0);
    },
    /** Ends the oldest worker thread. The server must have been started with `node: KILLABLE_WORKERS`. */
    killWorker: () => child.kill('SIGUSR2'),
    killDetector: () => child.kill('SIGWINCH'),
    stop(signal: NodeJS.Signals = 'SIGKILL') {
      child.kill(signal);
      return exited;
    },
  };
}

/** Polls until `check` gives something truthy. Jest's own timeout ends a wait that never does. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  for (;;) {
    const result = await check();
    if (result) return result;
    await sleep(25);
  }
}
