import type { Logger } from 'pino';
import { InputError } from '../../core/errors.js';
import { labelsNeededByCompat } from '../compat/index.js';
import type { ServiceConfig } from '../config.js';
import type { Policies } from '../moderation/policies.js';
import { DEFAULT_MODEL } from '../moderation/policy.js';
import type { Objection } from './changes.js';
import type { Registry } from './registry.js';

/** A version may have any labels, short of those that a policy or a compatible route reads. */
export function objectionsOf(config: ServiceConfig, policies: Policies): Objection {
  return (name, manifest) => {
    const missing = labelsNeededByCompat(config, name).filter((label) => !manifest?.labels.includes(label));
    if (missing.length === 0) return policies.objection(name, manifest);
    return `The Perspective or OpenAI route needs these scores from "${name}": ${missing.join(', ')}. Use another name for this model, or change --compat-model.`;
  };
}

/** A misspelt label stops the start. A missing model does not, because only a running service can take its upload. */
export function checkPolicies(policies: Policies, registry: Registry, log: Logger): void {
  for (const { model = DEFAULT_MODEL } of policies.named.values()) {
    const manifest = registry.activeVersion(model)?.manifest;
    const objection = policies.objection(model, manifest);
    if (objection && manifest) throw new InputError(objection);
    if (objection) log.warn(objection);
  }
}
