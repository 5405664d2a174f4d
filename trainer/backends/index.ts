import util from 'node:util';
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import type { Runtime } from '../../core/contracts.js';
import { InputError, messageOf } from '../../core/errors.js';
import type { Backend, BackendContext } from './backend.js';
import { FastBackend } from './fast.js';
import { PlainBackend } from './plain.js';

export type BackendName = 'default' | 'native';

const NATIVE_PACKAGE = '@tensorflow/tfjs-node-gpu';

export async function selectTensorFlow(name: BackendName): Promise<void> {
  if (name === 'native') {
    // The package still calls two functions that Node 23 removed.
    Object.assign(util, { isNullOrUndefined: (value: unknown) => value == null, isArray: Array.isArray });
    await import(NATIVE_PACKAGE).catch((error: unknown) => {
      const cause = messageOf(error).split('\n')[0];
      throw new InputError(
        `The native backend needs ${NATIVE_PACKAGE}; see docs/training.md. Cause: ${cause}`,
        'backend',
      );
    });
  }
  await tf.setBackend(name === 'native' ? 'tensorflow' : 'wasm');
}

/** Call `selectTensorFlow` with the same name first. */
export async function openBackend(
  name: BackendName,
  context: BackendContext,
  runtime: Runtime,
): Promise<Backend> {
  return name === 'native' ? new PlainBackend(context) : FastBackend.open(context, runtime);
}
