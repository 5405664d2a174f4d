import type { FileHandle } from 'node:fs/promises';
import pLimit from 'p-limit';
import { ServiceError } from '../errors.js';
import type { Encoded } from '../pool/jobs.js';
import type { Pool } from '../pool/pool.js';
import type { Pools } from '../pool/pools.js';
import type { Description, Task } from '../pool/protocol.js';
import type { Store } from '../store/store.js';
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

export async function loadInto(pool: Pool, file: FileHandle, version?: string): Promise<Loaded> {
  return { ...(await pool.crew.load(file.fd, version)), file, pool };
}

/** The versions that are in the workers' memory. One is loaded on first use, and never unloaded while in use. */
export class Residents {
  private readonly residents = new Map<string, Resident>();
  /** The files that the service was started with, by version. They stay open to the end. */
  private readonly localFiles = new Map<string, FileHandle>();
  private readonly inTurn = pLimit(1);
  private active = new Set<string>();

  constructor(
    private readonly pools: Pools,
    private readonly store: Store,
    locals: Iterable<Loaded>,
  ) {
    for (const loaded of locals) {
      if (this.has(loaded.version)) {
        this.unload(loaded);
      } else {
        this.localFiles.set(loaded.version, loaded.file);
        this.residents.set(loaded.version, { loading: Promise.resolve(loaded), users: 0, lastPinned: 0 });
      }
    }
  }

  has(version: string): boolean {
    return this.residents.has(version);
  }

  async run(model: ModelVersion, task: Task, texts: string[], signal: AbortSignal): Promise<Encoded> {
    const isSpare = !this.active.has(model.version);
    const results = this.using(model, ({ pool, file }) => pool.run({ fd: file.fd, task, texts }, signal));
    if (!isSpare) return results;
    this.residents.get(model.version)!.lastPinned = Date.now();
    return results.finally(() => this.sweep());
  }

  async using<T>(model: ModelVersion, use: (loaded: Loaded) => Promise<T>): Promise<T> {
    const resident = this.residents.get(model.version) ?? this.admit(model);
    resident.users++;
    try {
      return await use(await resident.loading);
    } finally {
      resident.users--;
    }
  }

  /** Holds a version until the next `sweep` that does not name it. */
  keep(version: string): void {
    this.active.add(version);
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
      void loading.then((loaded) => this.unload(loaded));
    }
  }

  private admit(model: ModelVersion): Resident {
    const resident = { loading: this.inTurn(() => this.load(model)), users: 0, lastPinned: 0 };
    this.residents.set(model.version, resident);
    resident.loading.catch(() => this.residents.delete(model.version));
    return resident;
  }

  private async load({ name, version, cost }: ModelVersion): Promise<Loaded> {
    const pool = this.pools.for(cost);
    const file = this.localFiles.get(version) ?? (await this.store.open(name, version));
    try {
      return await loadInto(pool, file, version);
    } catch (cause) {
      this.unload({ pool, file, version });
      const message = `The file of ${name} ${version} did not load. Upload it again.`;
      throw new ServiceError(503, message, undefined, { cause });
    }
  }

  private unload({ pool, file, version }: Pick<Loaded, 'pool' | 'file' | 'version'>): void {
    void pool.crew
      .unload(file.fd)
      .then(() => (file === this.localFiles.get(version) ? undefined : file.close()));
  }
}
