import { parentPort, workerData } from 'node:worker_threads';
import type { Row } from '../../core/data/table.js';
import { InputError } from '../../core/errors.js';
import { loadModel } from '../../core/load.js';
import { answer } from './job.js';
import type { Reply, WorkerSetup } from './workers.js';

const { bytes, job } = workerData as WorkerSetup;
const model = await loadModel(bytes, { device: 'cpu' });
const port = parentPort!;

let queue = Promise.resolve();
port.on('message', (rows: Row[] | null) => {
  queue = queue.then(async () => (rows ? port.postMessage(await replyTo(rows)) : port.close()));
});
port.postMessage('ready');

async function replyTo(rows: Row[]): Promise<Reply> {
  try {
    return { output: await answer(model, job, rows) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  }
}
