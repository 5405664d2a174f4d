import type { ServiceContext } from '../../context.js';
import { ServiceError } from '../../errors.js';
import { analyze } from './analyze.js';
import { suggestscore } from './suggest.js';

export const VERSION = 'v1alpha1';

export const METHODS = Object.entries({
  analyze: { run: analyze, schema: 'AnalyzeComment' },
  suggestscore: { run: suggestscore, schema: 'SuggestCommentScore' },
}).map(([name, method]) => ({ name, path: `/${VERSION}/comments:${name}`, ...method }));

export type Keys = (string | undefined)[];

/** Not a 401: on that, Google's Python client tries to refresh credentials that it does not have. */
export function checkKey(context: ServiceContext, keys: Keys): void {
  if (keys.some((key) => context.acceptsKey(key))) return;
  const problem = keys.some(Boolean) ? 'API key not valid.' : 'The request has no API key.';
  throw new ServiceError(403, `${problem} Please pass a valid API key.`);
}

/** The places where Google's clients put a key. */
export function keysIn(request: { url: string; header(name: string): string | undefined }): Keys {
  const query = new URLSearchParams(request.url.slice(request.url.indexOf('?') + 1));
  return [
    query.get('key') ?? undefined,
    request.header('x-goog-api-key'),
    request.header('authorization')?.replace(/^Bearer +/i, ''),
  ];
}
