import { open } from 'node:fs/promises';
import { InputError, messageOf } from '../../core/errors.js';
import type { Pools } from '../pool/pools.js';
import type { ModelVersion } from './catalog.js';
import { loadInto, type Loaded } from './residents.js';

const LIKELY_HEAVY_BYTES = 40e6;

async function loadFile(name: string, path: string, pools: Pools): Promise<Loaded> {
  try {
    const file = await open(path);
    // Only loading shows a file's cost. Its size says where to try first.
    const guess = (await file.stat()).size > LIKELY_HEAVY_BYTES ? 'heavy' : 'light';
    const loaded = await loadInto(pools.for(guess), file);
    if (loaded.cost === guess) return loaded;
    await loaded.pool.crew.unload(file.fd);
    return await loadInto(pools.for(loaded.cost), file);
  } catch (error) {
    if (error instanceof InputError && error.field === 'device') throw error;
    throw new InputError(`The model "${name}" did not load from ${path}: ${messageOf(error)}`);
  }
}

/** Loads the files that the service was started with. */
export async function loadLocalModels(
  files: Record<string, string>,
  pools: Pools,
): Promise<Map<string, Loaded>> {
  const entries = Object.entries(files).map(
    async ([name, path]) => [name, await loadFile(name, path, pools)] as const,
  );
  return new Map(await Promise.all(entries));
}

export async function versionsOf(locals: Map<string, Loaded>): Promise<Map<string, ModelVersion>> {
  const versions = new Map<string, ModelVersion>();
  for (const [name, { version, manifest, cost, file }] of locals) {
    versions.set(name, { name, version, manifest, cost, bytes: (await file.stat()).size });
  }
  return versions;
}
