import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Row } from '../../core/data/table.js';
import { InputError } from '../../core/errors.js';
import type { Job } from './job.js';

export interface WorkerSetup {
  /** The model file itself, which may be replaced on disk during a long run. */
  bytes: Uint8Array;
  job: Job;
}

export type Reply = { output: string } | { refusal: string };

/** A thread with its own copy of the model, which answers batches in the order that it gets them. */
export class AnswerWorker {
  isReady = false;
  private readonly worker: Worker;
  private readonly exited: Promise<unknown>;
  private readonly waiting: ((reply: Reply) => void)[] = [];

  constructor(workerData: WorkerSetup) {
    this.worker = new Worker(new URL('./worker.js', import.meta.url), { workerData });
    this.exited = once(this.worker, 'exit');
    this.worker.on('message', (reply: Reply | 'ready') => {
      if (reply === 'ready') this.isReady = true;
      else this.waiting.shift()!(reply);
    });
  }

  get load(): number {
    return this.waiting.length;
  }

  async answer(rows: Row[]): Promise<string> {
    this.worker.postMessage(rows);
    const reply = await new Promise<Reply>((resolve) => this.waiting.push(resolve));
    if ('refusal' in reply) throw new InputError(reply.refusal);
    return reply.output;
  }

  /** Lets the thread finish: ending it inside ONNX Runtime aborts the process. */
  async close(): Promise<void> {
    this.worker.postMessage(null);
    await this.exited;
  }
}
