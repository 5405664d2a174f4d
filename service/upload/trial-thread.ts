import { parentPort, workerData } from 'node:worker_threads';
import { InputError } from '../../core/errors.js';
import { loadModel, type LoadOptions } from '../../core/load.js';
import { readWhole } from '../files.js';
import { describe } from '../pool/protocol.js';

const STANDARD_INPUT = 0;
const TEXTS = ['', 'thanks, that was a good read', 'You are an idiot and I hate you!', 'naïve 🙂 xqzzy'];

const model = await loadModel(await readWhole(STANDARD_INPUT), workerData as LoadOptions);
await model.network.verify();

const results: object[] = await model.predict(TEXTS);
if (!model.manifest.card.unsupported?.ig) results.push(await model.explain([TEXTS[2]], { ig: { steps: 4 } }));
JSON.stringify(results, (_, value: unknown) => {
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw new InputError(`The model gives ${value} in place of a score or a weight.`);
  }
  return value;
});
parentPort!.postMessage({ value: describe(model) });
