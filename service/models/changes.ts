import type { FileHandle } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { Manifest } from '../../core/manifest.js';
import { ServiceError } from '../errors.js';
import type { Description } from '../pool/protocol.js';
import type { Store } from '../store/store.js';
import { activationsOf, targetOf, type ModelVersion } from './catalog.js';
import type { Registry } from './registry.js';
import type { Residents } from './residents.js';

/** Why the service could not do with this version of a model, if so. No manifest stands for no model at all. */
export type Objection = (name: string, manifest?: Manifest) => string | undefined;

/** Changes to the models. Each starts from the store's present state, and is durable and served when it resolves. */
export class Changes {
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly registry: Registry,
    private readonly store: Store,
    private readonly residents: Residents,
    private readonly objection: Objection,
  ) {}

  add(name: string, file: FileHandle, tried: Description, activate: boolean): Promise<ModelVersion> {
    return this.change(async () => {
      const { version, manifest, cost } = tried;
      if (activate) this.checkFit(name, manifest);
      const twin = this.registry.find(name)?.versions.find((each) => each.version === version);
      const uploadedAt = twin?.uploadedAt ?? new Date().toISOString();
      const record = { version, manifest, cost, bytes: (await file.stat()).size, uploadedAt };
      await this.store.add(name, record, file);
      const model = { ...record, name };
      return activate ? this.switchTo(model, () => this.writeActivation(model)) : model;
    });
  }

  activate(name: string, version: string): Promise<ModelVersion> {
    return this.change(() => {
      const model = this.registry.resolve(name, version);
      return this.switchTo(model, () => this.writeActivation(model));
    });
  }

  rollBack(name: string): Promise<ModelVersion> {
    return this.change(() => {
      const entry = this.registry.entry(name);
      const [current, previous] = entry.history;
      if (!previous) throw new ServiceError(409, `The model "${name}" has no earlier version to go back to.`);
      return this.switchTo(previous, () => this.store.forget(activationsOf(entry, current.version)));
    });
  }

  removeVersion(name: string, version: string): Promise<void> {
    return this.change(async () => {
      const { uploadedAt } = this.registry.resolve(name, version);
      const { history, activations } = this.registry.entry(name);
      if (!uploadedAt || version === history[0]?.version) {
        const why = uploadedAt
          ? 'is active. Activate another first'
          : 'was not uploaded, so it cannot be deleted';
        throw new ServiceError(409, `Version ${version} ${why}.`, 'version');
      }
      await this.store.forget(activations.filter(({ target }) => target === version));
      await this.store.remove(name, version);
    });
  }

  removeModel(name: string): Promise<void> {
    return this.change(async () => {
      const { local, versions, activations } = this.registry.entry(name);
      if (local)
        throw new ServiceError(
          409,
          `The service was started with "${name}". Delete versions instead.`,
          'name',
        );
      this.checkFit(name);
      await this.store.forget(activations);
      for (const { version } of versions) await this.store.remove(name, version);
    });
  }

  private change<T>(action: () => Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      await this.registry.refresh();
      const result = await action();
      await this.registry.refresh();
      return result;
    });
  }

  /** The version is loaded before the store names it, so a failure leaves every replica on the old one. */
  private switchTo(model: ModelVersion, write: () => Promise<void>): Promise<ModelVersion> {
    this.checkFit(model.name, model.manifest);
    return this.residents.using(model, async () => {
      await write();
      await this.registry.refresh();
      return model;
    });
  }

  private writeActivation(model: ModelVersion): Promise<void> {
    return this.store.activate(
      model.name,
      targetOf(model),
      this.registry.find(model.name)?.activations ?? [],
    );
  }

  private checkFit(name: string, manifest?: Manifest): void {
    const objection = this.objection(name, manifest);
    if (objection) throw new ServiceError(409, objection);
  }
}
