import { Worker, type MessagePort } from 'node:worker_threads';
import { fromFault, type Call, type FromWorker, type ToWorker, type WorkerOptions } from './protocol.js';

/** Half of V8's default, which saves memory. With less, a batch's tokens outlive two collections, and cost a tenth more. */
const resourceLimits = { maxYoungGenerationSizeMb: 24 };

export class ThreadDied extends Error {
  override name = 'ThreadDied';
}

/** One worker thread, as calls that return promises. */
export class Thread {
  dead = false;
  private readonly worker: Worker;
  private readonly pending = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private calls = 0;

  constructor(options: WorkerOptions, detector: MessagePort, onDeath: (error: ThreadDied) => void) {
    let cause: unknown;
    this.worker = new Worker(new URL('./worker.js', import.meta.url), {
      workerData: { options, detector },
      transferList: [detector],
      resourceLimits,
    })
      .on('message', ({ id, ...outcome }: FromWorker) => {
        const caller = this.pending.get(id);
        this.pending.delete(id);
        if ('fault' in outcome) caller?.reject(fromFault(outcome.fault));
        else caller?.resolve(outcome.value);
      })
      .on('error', (error) => (cause = error))
      .on('exit', (code) => {
        this.dead = true;
        const error = new ThreadDied(`A worker ended with code ${code}`, { cause });
        for (const caller of this.pending.values()) caller.reject(error);
        onDeath(error);
      });
  }

  /** An abort asks the worker to stop. The promise settles once it has. */
  call<T>(call: Call, signal?: AbortSignal): Promise<T> {
    if (this.dead) return Promise.reject(new ThreadDied('The worker has ended'));
    const id = this.calls++;
    this.send({ id, call });
    signal?.addEventListener('abort', () => this.send({ cancel: id }));
    return new Promise((resolve, reject) => this.pending.set(id, { resolve, reject }));
  }

  /** The thread ends itself, because `terminate` during a graph run makes ONNX Runtime abort the whole process. */
  async stop(): Promise<void> {
    if (this.dead) return;
    this.send({ stop: true });
    await new Promise((resolve) => this.worker.once('exit', resolve));
  }

  private send(message: ToWorker): void {
    this.worker.postMessage(message);
  }
}
