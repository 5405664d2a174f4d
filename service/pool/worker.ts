import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { parentPort, workerData } from 'node:worker_threads';
import { setDetector } from '../../core/language.js';
import { loadModel } from '../../core/load.js';
import { free } from '../../core/memory.js';
import type { Model } from '../../core/model.js';
import { readWhole } from '../files.js';
import { giveWay } from '../priority.js';
import { detectThrough } from './detector.js';
import { runJobs } from './jobs.js';
import {
  describe,
  toFault,
  type Call,
  type FromWorker,
  type ToWorker,
  type WorkerOptions,
} from './protocol.js';
import { warmUp } from './warm-up.js';

// A heavy model's arrays lie outside the heap, so V8 is in no hurry to free them.
setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

const options: WorkerOptions = workerData.options;
setDetector(detectThrough(workerData.detector));
if (options.cost === 'heavy') giveWay();

const port = parentPort!;
const models = new Map<number, Model>();
const files = new Map<number, Uint8Array>();
const running = new Map<number, AbortController>();

async function answer(call: Call, signal: AbortSignal, transfer: ArrayBuffer[]): Promise<unknown> {
  switch (call.type) {
    case 'load': {
      const bytes = await readWhole(call.fd);
      const model = await loadModel(bytes, options);
      models.set(call.fd, model);
      files.set(call.fd, bytes);
      if (call.version && call.version !== model.version) {
        throw new Error(`The file of version ${call.version} has been overwritten`);
      }
      await warmUp(model);
      return describe(model);
    }
    case 'unload':
      await models.get(call.fd)?.release();
      models.delete(call.fd);
      if (files.has(call.fd)) free(files.get(call.fd)!);
      files.delete(call.fd);
      // A collection stalls the thread for too long for a light model, whose large arrays are all freed by now.
      return options.cost === 'heavy' && collectGarbage();
    case 'run': {
      const outcomes = await runJobs(call.jobs, models, signal);
      for (const outcome of outcomes) {
        if ('value' in outcome && typeof outcome.value !== 'string') transfer.push(outcome.value.buffer);
      }
      return outcomes;
    }
  }
}

// Calls overlap: a long one yields between graph runs, and the others go on in the gaps.
port.on('message', (message: ToWorker) => {
  if ('stop' in message) process.exit();
  if ('cancel' in message) return running.get(message.cancel)?.abort();
  const { id, call } = message;
  const controller = new AbortController();
  const transfer: ArrayBuffer[] = [];
  running.set(id, controller);
  answer(call, controller.signal, transfer)
    .then((value) => port.postMessage({ id, value } satisfies FromWorker, transfer))
    .catch((error: unknown) => port.postMessage({ id, fault: toFault(error) } satisfies FromWorker))
    .finally(() => running.delete(id));
});
