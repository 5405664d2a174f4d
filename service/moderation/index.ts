import { InputError } from '../../core/errors.js';
import { Model } from '../../core/model.js';
import type { ServiceError } from '../errors.js';
import { checker } from '../http/validation.js';
import { applyRules, type Moderation } from './moderate.js';
import { rulesFor, type Policy } from './policy.js';

export type { Moderation, Policy };

const checkPolicy = checker({ properties: { policy: { $ref: '#/components/schemas/Policy' } } }, 'policy');

/**
 * What `POST /v1/moderate` gives, with no server. The policy's own `model` is not read.
 *
 * @example
 * const [result] = await moderate(model, ['nice try, idiot'], { ignore: ['idiot proof'] });
 * result.redacted; // 'nice try, *****'
 */
export async function moderate(
  model: Model,
  texts: string[],
  policy: Policy = {},
  signal?: AbortSignal,
): Promise<Moderation[]> {
  if (!(model instanceof Model)) throw new InputError('model must be what loadModel gives.', 'model');
  try {
    checkPolicy({ policy });
  } catch (error) {
    const { message, field } = error as ServiceError;
    throw new InputError(message, field);
  }
  // As the route gets it: with no undefined fields, and as a new object, since a policy's terms are remembered.
  const sent: Policy = JSON.parse(JSON.stringify(policy));
  return applyRules(model, texts, rulesFor(sent, model.manifest), signal);
}
