import { setImmediate } from 'node:timers/promises';
import type { Row } from '../../core/data/table.js';
import type { Model } from '../../core/model.js';
import { answer, type Job } from './job.js';
import { AnswerWorker } from './workers.js';

/** About the time that a worker takes to start, so a short job never pays for one. */
const WORK_BEFORE_WORKERS_MS = 400;
/** A worker has the next batches at hand while this thread is busy with its own. */
const BATCHES_EACH = 3;

/** Answers batches on this thread, and on workers too once the job proves long. */
export class Answerer {
  private workers: AnswerWorker[] = [];
  private busyMs = 0;

  /** @param threads in all, with this one */
  constructor(
    private readonly model: Model,
    private readonly bytes: Uint8Array,
    private readonly job: Job,
    private readonly threads: number,
  ) {}

  /** Calls `write` for each batch in input order. The rows before a bad one are all written. */
  async run(
    batches: AsyncIterable<Row[]>,
    write: (output: string, rows: number) => Promise<void>,
  ): Promise<void> {
    const unwritten: Promise<void>[] = [];
    let written = Promise.resolve();
    try {
      for await (const rows of batches) {
        const { output } = await this.start(rows);
        written = Promise.all([output.catch(() => {}), written]).then(async () =>
          write(await output, rows.length),
        );
        // A failure is thrown below, in its turn.
        written.catch(() => {});
        unwritten.push(written);
        if (unwritten.length > 2 * BATCHES_EACH * this.workers.length) await unwritten.shift();
      }
    } finally {
      await written.finally(() => Promise.all(this.workers.map((worker) => worker.close())));
    }
  }

  /** Returns when this thread is free again, which for a worker's batch is at once. */
  private async start(rows: Row[]): Promise<{ output: Promise<string> }> {
    const { model, bytes, job } = this;
    if (this.workers.length > 0) await setImmediate();
    const [idlest] = this.workers.filter(({ isReady }) => isReady).sort((a, b) => a.load - b.load);
    if (idlest && idlest.load < BATCHES_EACH) return { output: idlest.answer(rows) };

    if (this.workers.length === 0 && this.busyMs > WORK_BEFORE_WORKERS_MS) {
      this.workers = Array.from({ length: this.threads - 1 }, () => new AnswerWorker({ bytes, job }));
    }
    const started = performance.now();
    const output = await answer(model, job, rows);
    this.busyMs += performance.now() - started;
    return { output: Promise.resolve(output) };
  }
}
