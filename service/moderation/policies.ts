import { readFile } from 'node:fs/promises';
import { parseDocument, visit } from 'yaml';
import { InputError, messageOf } from '../../core/errors.js';
import type { Manifest } from '../../core/manifest.js';
import { spec } from '../http/spec.js';
import { checker } from '../http/validation.js';
import { DEFAULT_MODEL, rulesFor, type Policy } from './policy.js';
import { phrasesOf } from './terms.js';

const DEFAULT_NAME = 'default';

const POLICY_FIELDS = Object.keys(spec.components.schemas.Policy.properties!);

const checkFile = checker(
  { type: 'object', additionalProperties: { $ref: '#/components/schemas/Policy' } },
  'its content',
);

/** The items of a list are terms, so `007` and `true` stay as they are written. */
function parsePolicies(source: string): Record<string, Policy> {
  const document = parseDocument(source);
  if (document.errors.length > 0) throw document.errors[0];
  visit(document, {
    Scalar(key, node) {
      if (typeof key === 'number') node.value = node.source;
    },
  });
  return document.toJS();
}

/** A file maps names to policies, or is one policy, as `evaluate --suggest-policy` writes it. */
async function readPolicies(path: string): Promise<Record<string, Policy>> {
  const content = parsePolicies(await readFile(path, 'utf8'));
  if (content === null) throw new Error('it is empty.');
  const isSingle = POLICY_FIELDS.some((field) => content?.[field] !== undefined);
  const named = isSingle ? { [DEFAULT_NAME]: content } : content;
  checkFile(named);
  return named;
}

/** The operator's policies, by name. */
export class Policies {
  private constructor(readonly named: Map<string, Policy>) {}

  /** @param path of a YAML or JSON file */
  static async read(path: string | undefined): Promise<Policies> {
    try {
      const file = path === undefined ? {} : await readPolicies(path);
      const named = new Map<string, Policy>(Object.entries({ [DEFAULT_NAME]: {}, ...file }));
      for (const [name, policy] of named) phrasesOf(policy, name);
      return new Policies(named);
    } catch (error) {
      throw new InputError(`The policy file ${path} cannot be used: ${messageOf(error)}`);
    }
  }

  resolve(policy: string | Policy = DEFAULT_NAME): Policy {
    const found = typeof policy === 'string' ? this.named.get(policy) : policy;
    if (found) return found;
    const names = [...this.named.keys()].join(', ');
    throw new InputError(`There is no policy "${policy}". The policies are ${names}.`, 'policy');
  }

  /** Why a model could not serve the policies that use it, if so. No manifest stands for no model. */
  objection(modelName: string, manifest?: Manifest): string | undefined {
    for (const [name, policy] of this.named) {
      if ((policy.model ?? DEFAULT_MODEL) !== modelName) continue;
      if (!manifest) return `The policy "${name}" needs the model "${modelName}".`;
      try {
        rulesFor(policy, manifest);
      } catch (error) {
        return `The policy "${name}" does not fit the model "${modelName}". ${messageOf(error)}`;
      }
    }
  }
}
