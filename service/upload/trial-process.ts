import { Worker } from 'node:worker_threads';
import { toFault, type Description, type Outcome } from '../pool/protocol.js';

// The trial runs in a thread, so that this one can watch its memory while native code holds the other.
const WATCH_MS = 10;
const [megabytes, device] = process.argv.slice(2);

/** A plain exit would wait for a thread that may never return. */
function die(): void {
  process.kill(process.pid, 'SIGKILL');
}

function report(outcome: Outcome<Description>): void {
  process.send!(outcome, die);
}

process.on('disconnect', die);

setInterval(() => {
  if (process.memoryUsage.rss() <= Number(megabytes) * 2 ** 20) return;
  const message = `The model file needed more than ${megabytes} MB of memory in its trial (--trial-memory).`;
  report({ fault: { name: 'InputError', message } });
}, WATCH_MS);

new Worker(new URL('./trial-thread.js', import.meta.url), { workerData: { device } })
  .on('message', report)
  .on('error', (error) => {
    const fault = toFault(error);
    const isWorded = ['InputError', 'LimitError'].includes(fault.name);
    report({
      fault: isWorded ? fault : { ...fault, message: `The model file does not run: ${fault.message}` },
    });
  });
