import { open } from 'node:fs/promises';
import { InputError, messageOf } from '../../core/errors.js';
import type { Pools } from '../pool/pools.js';
import { loadInto, type Loaded } from './residents.js';

async function loadFile(name: string, path: string, pools: Pools): Promise<Loaded> {
  try {
    const loaded = await loadInto(pools.for('light'), await open(path));
    if (loaded.cost === 'light') return loaded;
    // Only loading shows a file's cost.
    await loaded.pool.crew.unload(loaded.file.fd);
    return await loadInto(pools.for(loaded.cost), loaded.file);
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
