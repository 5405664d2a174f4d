import type { Request } from 'express';
import { ServiceError } from '../../errors.js';
import { METHODS, VERSION } from './methods.js';
import { SCHEMAS } from './schemas.js';

const NAME = 'commentanalyzer';
const STANDARD_PARAMETERS = ['key', 'alt', 'prettyPrint', 'quotaUser', 'fields'];

/** The address as the caller sees it, which behind a proxy is not ours. Only that caller gets the answer. */
function rootUrlOf(request: Request): string {
  const forwarded = (name: string): string | undefined =>
    request.get(`x-forwarded-${name}`)?.split(',')[0].trim();
  const origin = `${forwarded('proto') ?? request.protocol}://${forwarded('host') ?? request.get('host')}`;
  return `${origin}${forwarded('prefix')?.replace(/\/$/, '') ?? ''}/`;
}

/** What Google's generic clients build themselves from. */
export function discoveryDocument(request: Request): object {
  const { version = VERSION } = request.query;
  if (version !== VERSION) throw new ServiceError(404, `The only version of this API is ${VERSION}.`);

  const methods = METHODS.map(({ name, path, schema }) => [
    name,
    {
      id: `${NAME}.comments.${name}`,
      path: path.slice(1),
      httpMethod: 'POST',
      parameters: {},
      parameterOrder: [],
      request: { $ref: `${schema}Request` },
      response: { $ref: `${schema}Response` },
    },
  ]);
  const rootUrl = rootUrlOf(request);
  return {
    kind: 'discovery#restDescription',
    discoveryVersion: 'v1',
    id: `${NAME}:${VERSION}`,
    name: NAME,
    version: VERSION,
    title: "Priorlens, speaking Perspective's protocol",
    protocol: 'rest',
    rootUrl,
    baseUrl: rootUrl,
    servicePath: '',
    batchPath: 'batch',
    parameters: Object.fromEntries(
      STANDARD_PARAMETERS.map((name) => [name, { type: 'string', location: 'query' }]),
    ),
    schemas: Object.fromEntries(Object.entries(SCHEMAS).map(([id, schema]) => [id, { id, ...schema }])),
    resources: { comments: { methods: Object.fromEntries(methods) } },
  };
}
