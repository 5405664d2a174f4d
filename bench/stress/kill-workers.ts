import { BroadcastChannel, isMainThread, threadId } from 'node:worker_threads';

// Preloaded into every thread of a server under test, because nothing outside a process can end one of them.
const channel = new BroadcastChannel('kill-workers');
channel.unref();

if (isMainThread) {
  const workers: number[] = [];
  process.on('worker', (worker) => workers.push(worker.threadId));
  // The first thread is the language detector.
  process.on('SIGWINCH', () => channel.postMessage(workers[0]));
  process.on('SIGUSR2', () => channel.postMessage(workers.splice(1, 1)[0]));
} else {
  channel.onmessage = (message) => {
    if (message.data === threadId) throw new Error('Killed on purpose');
  };
}
