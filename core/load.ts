import { readFile } from 'node:fs/promises';
import type { Network, Runtime } from './contracts.js';
import { InputError, messageOf } from './errors.js';
import { lexiconOf } from './lexicon.js';
import type { Manifest } from './manifest.js';
import { decodeModelFile, type ModelFile } from './model-file.js';
import { Model } from './model.js';
import { resolveDevice, type DeviceChoice } from './onnx/session.js';
import { pacer } from './pacer.js';
import { modelPath, SHIPPED_MODELS } from './shipped.js';

export interface LoadOptions {
  /** Default `auto`: CUDA where it loads, otherwise the CPU. */
  device?: DeviceChoice;
  /** Threads for each run of a graph. Default 1. */
  threads?: number;
}

const networks: Record<Manifest['kind'], (file: ModelFile, runtime: Runtime) => Promise<Network>> = {
  cnn: async (file, runtime) => (await import('./cnn/network.js')).openCnn(file, runtime),
  transformer: async (file, runtime) =>
    (await import('./transformer/network.js')).openTransformer(file, runtime),
};

/** Decodes a shipped model's name, a path, or a file's bytes. */
export async function readModelFile(source: string | Uint8Array): Promise<ModelFile> {
  if (typeof source !== 'string') return decodeModelFile(source);
  const bytes = await readFile(modelPath(source)).catch((error: unknown) => {
    const names = SHIPPED_MODELS.join(', ');
    throw new InputError(
      `"${source}" is not a shipped model (${names}) or a readable file: ${messageOf(error)}`,
      'model',
    );
  });
  return decodeModelFile(bytes);
}

/**
 * @example
 * const model = await loadModel('toxicity');
 * const [{ scores }] = await model.predict(['have a nice day']);
 */
export async function loadModel(source: string | Uint8Array, options: LoadOptions = {}): Promise<Model> {
  const pause = pacer();
  const file = await readModelFile(source);
  await pause();
  const lexicon = lexiconOf(file);
  await pause();
  const runtime = { device: await resolveDevice(options.device ?? 'auto'), threads: options.threads ?? 1 };
  const network = await networks[file.manifest.kind](file, runtime);
  return new Model(file.version, file.manifest, network, runtime.device, lexicon);
}
