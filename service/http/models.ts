import type { Device } from '../../core/contracts.js';
import type { ModelEntry } from '../models/catalog.js';
import type { Registry } from '../models/registry.js';
import { defaultThresholds } from '../moderation/policy.js';
import type { Handler } from './operations.js';
import { spec } from './spec.js';

const METHODS = spec.components.schemas.Method.enum!;

export function modelHandlers(registry: Registry, device: Device): Record<string, Handler> {
  function info({ name, versions }: ModelEntry, pinned?: string): object {
    const active = registry.activeVersion(name)?.version;
    const { version, manifest } = registry.resolve(name, pinned ?? active ?? versions[0].version);
    const { kind, head, labels, thresholds, languages, card } = manifest;
    return {
      ...{ name, version, device, kind, head, labels, languages },
      thresholds: Object.fromEntries(labels.map((label, index) => [label, thresholds[index]])),
      moderation: Object.fromEntries(defaultThresholds(manifest)),
      methods: METHODS.filter((method) => !card.unsupported?.[method]),
      card,
      versions: versions.map(({ version, bytes, manifest, uploadedAt }) => {
        return { version, active: version === active, bytes, labels: manifest.labels, uploadedAt };
      }),
    };
  }

  return {
    listModels: (_, __, response) =>
      response.json({ device, models: registry.list().map((entry) => info(entry)) }),
    getModel: ({ name, version }, _, response) => response.json(info(registry.entry(name), version)),
  };
}
