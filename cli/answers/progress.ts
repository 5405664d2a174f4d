import { statSync } from 'node:fs';
import { SingleBar } from 'cli-progress';
import { STANDARD_INPUT } from '../../core/data/lines.js';

const QUIET_MS = 1000;

/** Rows done and the share of the file read, on standard error. A short job shows nothing. */
export class Progress {
  private readonly started = performance.now();
  private bar?: SingleBar;
  private bytes = 0;
  private rows = 0;

  constructor(private readonly path: string) {}

  readonly addBytes = (count: number): void => {
    this.bytes += count;
  };

  addRows(count: number): void {
    this.rows += count;
    const elapsed = performance.now() - this.started;
    if (elapsed < QUIET_MS) return;
    const payload = { rows: this.rows.toLocaleString('en'), seconds: Math.round(elapsed / 1000) };
    if (this.bar) return this.bar.update(this.bytes, payload);
    const size = this.path === STANDARD_INPUT ? 0 : statSync(this.path).size;
    this.bar = new SingleBar({
      format: size > 0 ? '{bar} {percentage}%  {rows} rows in {seconds} s' : '{rows} rows in {seconds} s',
      // A log gets a line now and then, unless a pipe feeds us, which may stay open for days.
      noTTYOutput: size > 0,
      notTTYSchedule: 5000,
      linewrap: true,
    });
    this.bar.start(size || Number.MAX_SAFE_INTEGER, this.bytes, payload);
  }

  stop(): void {
    this.bar?.stop();
  }
}
