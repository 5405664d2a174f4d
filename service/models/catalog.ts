import type { Activation, StoredModel, VersionRecord } from '../store/store.js';

/** Stands for the local file in an activation, because its version changes with each release. */
const LOCAL = 'local';

export interface ModelVersion extends VersionRecord {
  name: string;
}

export interface ModelEntry {
  name: string;
  /** The newest comes first. */
  versions: ModelVersion[];
  /** The active version, and then those that were active before it. */
  history: ModelVersion[];
  /** The file that the service was started with. */
  local?: ModelVersion;
  activations: Activation[];
}

export function targetOf({ uploadedAt, version }: ModelVersion): string {
  return uploadedAt ? version : LOCAL;
}

/** The activations that name a version. */
export function activationsOf({ activations, local }: ModelEntry, version: string): Activation[] {
  return activations.filter(({ target }) => (target === LOCAL ? local?.version : target) === version);
}

function entryOf(name: string, local?: ModelVersion, stored?: StoredModel): ModelEntry {
  const { records = [], activations = [] } = stored ?? {};
  const versions: ModelVersion[] = records
    .map((record) => ({ ...record, name }))
    .sort((a, b) => b.uploadedAt!.localeCompare(a.uploadedAt!));
  if (local && !versions.some(({ version }) => version === local.version)) versions.push(local);

  const history = [...activations.map(({ target }) => target), LOCAL]
    .map((target) => versions.find(({ version }) => version === (target === LOCAL ? local?.version : target)))
    .filter((version) => version !== undefined);
  return { name, versions, history: [...new Set(history)], local, activations };
}

/** Lays the store's models over the local files. */
export function catalogOf(
  locals: Map<string, ModelVersion>,
  stored: Map<string, StoredModel>,
): Map<string, ModelEntry> {
  const entries = [...new Set([...locals.keys(), ...stored.keys()])]
    .sort()
    .map((name) => entryOf(name, locals.get(name), stored.get(name)))
    .filter(({ versions }) => versions.length > 0);
  return new Map(entries.map((entry) => [entry.name, entry]));
}
