import { isMainThread, type Worker } from 'node:worker_threads';

// Preloaded into a server under test, because nothing outside a process can end one of its threads.
if (isMainThread) {
  const workers: Worker[] = [];
  process.on('worker', (worker) => workers.push(worker));
  process.on('SIGUSR2', () => void workers.shift()?.terminate());
}
