import type { Response } from 'express';
import { checkText } from '../../core/limits.js';
import { free } from '../../core/memory.js';
import type { ModelVersion } from '../models/catalog.js';
import type { Registry } from '../models/registry.js';
import type { Residents } from '../models/residents.js';
import type { Policies } from '../moderation/policies.js';
import { DEFAULT_MODEL, rulesFor } from '../moderation/policy.js';
import type { Task } from '../pool/protocol.js';
import { clientSignal, STALL_MS } from './exchange.js';
import type { Handler } from './operations.js';

function textsOf({ text, texts }: { text?: string; texts?: string[] }): string[] {
  if (texts) texts.forEach((each, index) => checkText(each, `texts[${index}]`));
  else checkText(text, 'text');
  return texts ?? [text!];
}

export function scoringHandlers(
  registry: Registry,
  residents: Residents,
  policies: Policies,
): Record<string, Handler> {
  async function answer(response: Response, model: ModelVersion, task: Task, texts: string[]): Promise<void> {
    response.locals.model = model;
    if (task.op !== 'neighbors') response.locals.texts = texts.length;
    const results = await residents.run(model, task, texts, clientSignal(response));
    const { name, version } = model;
    const field = task.op === 'neighbors' ? 'neighbors' : 'results';
    const head = `{"model":${JSON.stringify({ name, version })},"${field}":`;
    response.writeHead(200, {
      'content-type': 'application/json; charset=utf-8',
      'content-length': head.length + Buffer.byteLength(results) + 1,
    });
    if (typeof results === 'string') return void response.end(`${head}${results}}`);
    // A large reply stays in memory until its client reads it.
    response.setTimeout(STALL_MS);
    response.write(head);
    response.write(results, () => free(results));
    response.end('}');
  }

  return {
    predict: ({ name, version }, { body }, response) =>
      answer(response, registry.resolve(name, version), { op: 'predict' }, textsOf(body)),

    explain({ name, version }, { body: { text, texts, ...options } }, response) {
      const model = registry.resolve(name, version);
      return answer(response, model, { op: 'explain', options }, textsOf({ text, texts }));
    },

    neighbors: ({ name, version, word, limit }, _, response) =>
      answer(response, registry.resolve(name, version), { op: 'neighbors', limit }, [word]),

    moderate({ version }, { body }, response) {
      const policy = policies.resolve(body.policy);
      const model = registry.resolve(policy.model ?? DEFAULT_MODEL, version, 'policy.model');
      return answer(
        response,
        model,
        { op: 'moderate', rules: rulesFor(policy, model.manifest) },
        textsOf(body),
      );
    },
  };
}
