import { parentPort, type MessagePort } from 'node:worker_threads';
import pLimit from 'p-limit';
import { detectHere } from '../../core/language.js';

const inTurn = pLimit(1);

// Loads the tables while the workers load their models.
await detectHere('');

parentPort!.on('message', (port: MessagePort) => {
  port.on('message', (text: string) => void inTurn(async () => port.postMessage(await detectHere(text))));
});
