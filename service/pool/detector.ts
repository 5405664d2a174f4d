import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import { detectHere, type Detect } from '../../core/language.js';

/** The language detector's tables take 50 MB and slow each collection, so all workers share one thread that holds them. */
export class Detector {
  // If it fails, its ports close, and each worker detects for itself.
  private readonly worker = new Worker(new URL('./detector-worker.js', import.meta.url), {
    resourceLimits: { maxYoungGenerationSizeMb: 3 },
  }).on('error', () => {});

  /** The port for one worker to give to `detectThrough`. */
  connect(): MessagePort {
    const { port1, port2 } = new MessageChannel();
    this.worker.postMessage(port1, [port1]);
    // This only has an effect if the thread has ended, and so left the port here.
    port1.close();
    return port2;
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }
}

/** Answers come in the order of the questions. */
export function detectThrough(port: MessagePort): Detect {
  const waiting: { text: string; resolve(code: ReturnType<Detect>): void }[] = [];
  port.on('message', (code) => waiting.shift()!.resolve(code));
  // A port that has a listener holds the event loop, unless it closed before this thread got here.
  let isOpen = (port as MessagePort & { hasRef(): boolean }).hasRef();
  port.on('close', () => {
    isOpen = false;
    for (const { text, resolve } of waiting.splice(0)) resolve(detectHere(text));
  });
  return (text) => {
    if (!isOpen) return detectHere(text);
    port.postMessage(text);
    return new Promise((resolve) => waiting.push({ text, resolve }));
  };
}
