import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { FileHandle } from 'node:fs/promises';
import { InputError } from '../../core/errors.js';
import type { ServiceConfig } from '../config.js';
import type { Description, Outcome } from '../pool/protocol.js';
import { giveWay } from '../priority.js';

const MEGABYTE = 2 ** 20;

function limitsFor(bytes: number, { trialSeconds, trialMemory }: ServiceConfig): [number, number] {
  const size = bytes / MEGABYTE;
  return [trialSeconds ?? Math.round(30 + size / 10), trialMemory ?? Math.round(1024 + size * 10)];
}

/** Loads and runs a model file in a process of its own, which alone suffers if the file hangs, swells or crashes. */
export async function tryModel(file: FileHandle, config: ServiceConfig): Promise<Description> {
  const [seconds, megabytes] = limitsFor((await file.stat()).size, config);
  const child = fork(new URL('./trial-process.js', import.meta.url), [String(megabytes), config.device], {
    stdio: [file.fd, 'ignore', 'ignore', 'ipc'],
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(PRIORLENS|AWS)_/.test(name))),
    execArgv: [],
    timeout: seconds * 1000,
    killSignal: 'SIGKILL',
  });
  if (child.pid) giveWay(child.pid);
  let outcome: Outcome<Description> | undefined;
  child.once('message', (message: Outcome<Description>) => (outcome = message));
  const [code, signal] = await once(child, 'close');

  if (outcome && 'value' in outcome) return outcome.value;
  if (outcome) throw new InputError(outcome.fault.message, 'body');
  const cause = child.killed
    ? `did not finish its trial within ${seconds} s (--trial-seconds)`
    : `crashed the process that tried it (${signal ?? `code ${code}`})`;
  throw new InputError(`The model file ${cause}.`, 'body');
}
