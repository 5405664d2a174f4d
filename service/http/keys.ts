import { hash } from 'node:crypto';
import type { RequestHandler } from 'express';
import type { ServiceConfig } from '../config.js';
import { ServiceError } from '../errors.js';
import { bearerToken } from './exchange.js';

type KeyCheck = (key: string | undefined) => boolean;

/** Only digests are compared, so the time that a check takes says nothing about a key. */
function oneOf(secrets: (string | undefined)[]): KeyCheck {
  const digests = new Set(secrets.map((secret) => secret && hash('sha256', secret)));
  return (key) => typeof key === 'string' && digests.has(hash('sha256', key));
}

/** The admin token serves as a key too. */
export function apiKeyCheck({ apiKeys, adminToken }: ServiceConfig): KeyCheck {
  return apiKeys.length === 0 ? () => true : oneOf([...apiKeys, adminToken]);
}

function demand(accepts: KeyCheck, what: string): RequestHandler {
  return (request, response, next) => {
    const token = bearerToken(request);
    if (accepts(token)) return next();
    response.setHeader('www-authenticate', 'Bearer');
    const problem = token ? `The ${what} is wrong.` : `Send the ${what} as "Authorization: Bearer ...".`;
    next(new ServiceError(401, problem, 'authorization'));
  };
}

const refuseChanges: RequestHandler = () => {
  throw new ServiceError(403, 'This route is off: the service was started without PRIORLENS_ADMIN_TOKEN.');
};

/** The middleware for each security scheme of openapi.yaml. */
export function guardsFor(config: ServiceConfig): Record<string, RequestHandler[]> {
  return {
    apiKey: config.apiKeys.length === 0 ? [] : [demand(apiKeyCheck(config), 'API key')],
    adminToken: [config.adminToken ? demand(oneOf([config.adminToken]), 'admin token') : refuseChanges],
  };
}
