import type { FileHandle } from 'node:fs/promises';
import pLimit from 'p-limit';
import { ServiceError } from '../errors.js';
import type { Encoded } from '../pool/jobs.js';
import type { Pool } from '../pool/pool.js';
import type { Pools } from '../pool/pools.js';
import type { Description, Task } from '../pool/protocol.js';
import type { ModelVersion } from './catalog.js';

/** Versions that are not active stay loaded for requests that pin them: this many, for this long. */
const SPARE_VERSIONS = 2;
const SPARE_MS = 60_000;

/** The file stays open, so a new worker can load the model even when the store is down. */
export interface Loaded extends Description {
  file: FileHandle;
  pool: Pool;
}

interface Resident {
  loading: Promise<Loaded>;
  users: number;
  lastPinned: number;
}

/** Takes over the file, and closes it on failure. */
export async function loadInto(pool: Pool, file: FileHandle): Promise<Loaded> {
  try {
    return { ...(await pool.crew.load(file.fd)), file, pool };
  } catch (error) {
    await file.close();
    throw error;
  }
}

export async function unload({ pool, file }: Loaded): Promise<void> {
  await pool.crew.unload(file.fd);
  await file.close();
}

/** The versions that are in the workers' memory. One is loaded on first use, and never unloaded while in use. */
export class Residents {
  private readonly residents = new Map<string, Resident>();
  private readonly inTurn = pLimit(1);
  private active = new Set<string>();

  constructor(
    private readonly pools: Pools,
    private readonly open: (model: ModelVersion) => Promise<FileHandle>,
  ) {}

  /** For a file that the service was started with. It stays loaded, as the version of last resort. */
  keep(loaded: Loaded): void {
    if (this.has(loaded.version)) void unload(loaded);
    else this.residents.set(loaded.version, { loading: Promise.resolve(loaded), users: 1, lastPinned: 0 });
  }

  has(version: string): boolean {
    return this.residents.has(version);
  }

  run(model: ModelVersion, task: Task, texts: string[], signal: AbortSignal): Promise<Encoded> {
    return this.using(model, ({ pool, file }) => pool.run({ fd: file.fd, task, texts }, signal), true);
  }

  async using<T>(model: ModelVersion, use: (loaded: Loaded) => Promise<T>, isRequest = false): Promise<T> {
    const resident = this.residents.get(model.version) ?? this.admit(model);
    const isSpare = isRequest && !this.active.has(model.version);
    if (isSpare) resident.lastPinned = Date.now();
    resident.users++;
    try {
      return await use(await resident.loading);
    } finally {
      if (--resident.users === 0 && isSpare) this.sweep();
    }
  }

  /** Names the versions to keep, and unloads others. */
  sweep(active = this.active): void {
    this.active = active;
    const idle = [...this.residents]
      .filter(([version, { users }]) => users === 0 && !active.has(version))
      .sort(([, a], [, b]) => b.lastPinned - a.lastPinned);
    for (const [rank, [version, { loading, lastPinned }]] of idle.entries()) {
      if (rank < SPARE_VERSIONS && Date.now() - lastPinned < SPARE_MS) continue;
      this.residents.delete(version);
      void loading.then(unload);
    }
  }

  private admit(model: ModelVersion): Resident {
    const resident = { loading: this.inTurn(() => this.load(model)), users: 0, lastPinned: 0 };
    this.residents.set(model.version, resident);
    resident.loading.catch(() => this.residents.delete(model.version));
    return resident;
  }

  private async load(model: ModelVersion): Promise<Loaded> {
    const damaged = (cause?: unknown): never => {
      const message = `The stored file of ${model.name} ${model.version} did not load. Upload it again.`;
      throw new ServiceError(503, message, undefined, { cause });
    };
    const loaded = await loadInto(this.pools.for(model.cost), await this.open(model)).catch(damaged);
    if (loaded.version === model.version) return loaded;
    await unload(loaded);
    return damaged();
  }
}
