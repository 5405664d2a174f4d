import createFetchClient, { type Client, type ClientOptions } from 'openapi-fetch';
import type { components, paths } from './schema.js';

export type { components, operations, paths } from './schema.js';
export type Schemas = components['schemas'];

export interface Options extends ClientOptions {
  /** An API key or the admin token. */
  token?: string;
}

/**
 * Calls are typed by path and method from `openapi.yaml`. A refusal comes back as `error`, a problem document.
 *
 * @example
 * const client = createClient({ baseUrl: 'http://127.0.0.1:8080' });
 * const { data, error } = await client.POST('/v1/models/{name}/predict', {
 *   params: { path: { name: 'toxicity' } },
 *   body: { text: 'you are an idiot' },
 * });
 */
export function createClient({ token, ...options }: Options = {}): Client<paths> {
  const client = createFetchClient<paths>(options);
  if (token) {
    client.use({ onRequest: ({ request }) => request.headers.set('authorization', `Bearer ${token}`) });
  }
  return client;
}

/**
 * Sends a model file as the raw body, which the typed `PUT` would encode as JSON.
 *
 * @example
 * const { data } = await uploadModel(client, 'forum', await fs.openAsBlob('forum.onnx'));
 */
export function uploadModel(
  client: Client<paths>,
  name: string,
  file: Blob,
  query: { activate?: boolean } = {},
): Promise<{ data?: Schemas['ModelRef']; error?: Schemas['Problem']; response: Response }> {
  return client.PUT('/v1/models/{name}', {
    params: { path: { name }, query },
    headers: { 'content-type': 'application/octet-stream' },
    body: '',
    bodySerializer: () => file,
    // To be able to follow a redirect, fetch would keep a copy of the whole file in memory.
    redirect: 'error',
  });
}
