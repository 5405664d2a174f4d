import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { ServiceError } from '../errors.js';
import type { Store } from '../store/store.js';
import { catalogOf, type ModelEntry, type ModelVersion } from './catalog.js';
import type { Residents } from './residents.js';

const POLL_MS = 1000;
/** A version that failed to load is tried again this long after. */
const RETRY_MS = 10_000;

/** Which versions exist and which are active, kept in step with the store. Reading it never waits. */
export class Registry {
  /** False while the store cannot be read. The last known models go on serving. */
  storeIsUp = true;
  private entries = new Map<string, ModelEntry>();
  private readonly active = new Map<string, ModelVersion>();
  private readonly failures = new Map<string, number>();
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly locals: Map<string, ModelVersion>,
    private readonly store: Store,
    private readonly residents: Residents,
    private readonly log: Logger,
  ) {}

  list(): ModelEntry[] {
    return [...this.entries.values()];
  }

  find(name: string): ModelEntry | undefined {
    return this.entries.get(name);
  }

  /** @param field where the request named the model */
  entry(name: string, field = 'name'): ModelEntry {
    const entry = this.find(name);
    if (entry) return entry;
    const names = [...this.entries.keys()].join(', ');
    throw new ServiceError(404, `There is no model "${name}". The models are ${names}.`, field);
  }

  activeVersion(name: string): ModelVersion | undefined {
    return this.active.get(name);
  }

  /** The given version of a model, or else its active one. Throws a 404. */
  resolve(name: string, version?: string, field?: string): ModelVersion {
    const active = this.active.get(name);
    if (active && (version === undefined || version === active.version)) return active;
    const model = this.entry(name, field).versions.find((candidate) => candidate.version === version);
    if (model) return model;
    const problem = version ? `no version ${version}` : 'no active version. Activate one, or pin one';
    throw new ServiceError(404, `The model "${name}" has ${problem}.`, 'version');
  }

  /** Reads the store, loads what has become active and swaps it in. Returns the errors of versions that did not load. */
  refresh(): Promise<unknown[]> {
    return this.inTurn(async () => {
      this.entries = catalogOf(this.locals, await this.store.read());
      const errors: unknown[] = [];
      for (const { history } of this.entries.values()) {
        if (history.length > 0) await this.swapIn(history[0]).catch((error: unknown) => errors.push(error));
      }
      for (const name of this.active.keys()) {
        if (!this.entries.get(name)?.history.length) this.active.delete(name);
      }
      this.residents.sweep(new Set([...this.active.values()].map(({ version }) => version)));
      return errors;
    });
  }

  /** Follows the changes that other replicas make. */
  watch(): void {
    const poll = async (): Promise<void> => {
      try {
        for (const err of await this.refresh()) this.log.error({ err }, 'the active version did not load');
        if (!this.storeIsUp) this.log.info('the store is back');
        this.storeIsUp = true;
      } catch (err) {
        if (this.storeIsUp) this.log.error({ err }, 'the store is down; serving the last known models');
        this.storeIsUp = false;
      }
      timer.refresh();
    };
    const timer = setTimeout(poll, POLL_MS).unref();
  }

  private async swapIn(model: ModelVersion): Promise<void> {
    const { name, version } = model;
    if (this.active.get(name)?.version === version) return;
    const isResting = Date.now() - (this.failures.get(version) ?? 0) < RETRY_MS;
    if (isResting && !this.residents.has(version)) return;
    try {
      await this.residents.using(model, async () => {
        this.active.set(name, model);
        this.residents.keep(version);
      });
      this.log.info({ model: name, version }, 'version active');
    } catch (error) {
      this.failures.set(version, Date.now());
      throw error;
    }
  }
}
