import { InputError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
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
  try {
    checkPolicy({ policy });
  } catch (error) {
    const { message, field } = error as ServiceError;
    throw new InputError(message, field);
  }
  // A copy, since the terms of a policy are remembered and the caller may change them.
  return applyRules(model, texts, rulesFor({ ...policy }, model.manifest), signal);
}
