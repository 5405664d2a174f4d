import type { IRoute, Request, RequestHandler, Response, Router } from 'express';
import type { ServiceContext } from '../../context.js';
import { ServiceError } from '../../errors.js';
import { clientSignal } from '../../http/exchange.js';
import { errorsAs, MAX_BODY_BYTES, readText } from '../http.js';
import { answerBatch } from './batch.js';
import type { Call } from './call.js';
import { discoveryDocument } from './discovery.js';
import { errorBody } from './errors.js';
import { checkKey, keysIn, METHODS } from './methods.js';

const MAX_BATCH_BYTES = 8 * 1024 * 1024;

const sendError = errorsAs(errorBody);

/** Web pages call Google's service directly, with a key. With no keys, any page could write to the feedback. */
function browserRule({ config }: ServiceContext): RequestHandler {
  return (request, response, next) => {
    if (config.apiKeys.length === 0) {
      if (request.get('sec-fetch-site') !== 'cross-site' || request.method === 'GET') return next();
      throw new ServiceError(403, 'Pages of other sites may call this service only once it has API keys.');
    }
    response.setHeader('access-control-allow-origin', '*');
    if (request.method !== 'OPTIONS') return next();
    response.set({ 'access-control-allow-headers': '*, authorization', 'access-control-max-age': '3600' });
    response.status(204).end();
  };
}

export function mountPerspective(router: Router, context: ServiceContext): void {
  const forBrowsers = browserRule(context);

  function route(path: string): IRoute {
    // Unescaped, the colon would start a parameter, and `:analyze` would match `:suggestscore` too.
    const made = router.route([path.replace(':', '\\:'), path.replace(':', '%3A').replace('$', '%24')]);
    // Logs and metrics name a route by this.
    made.path = path;
    return made.all(forBrowsers);
  }

  const demandKey: RequestHandler = (request, _, next) => {
    checkKey(context, keysIn(request));
    next();
  };

  function callOf({ body = '' }: Request, response: Response): Call {
    const model = context.registry.resolve(context.config.compatModel);
    response.locals.model = model;
    response.setHeader('x-priorlens-model', `${model.name}@${model.version}`);
    return { context, model, body, signal: clientSignal(response) };
  }

  for (const { path, run } of METHODS) {
    const answer: RequestHandler = async (request, response) =>
      void response.json(await run(callOf(request, response)));
    route(path).post(demandKey, readText(MAX_BODY_BYTES), answer, sendError);
  }

  const batch: RequestHandler = (request, response) =>
    answerBatch(request, response, callOf(request, response));
  route('/batch').post(readText(MAX_BATCH_BYTES), batch, sendError);

  const discover: RequestHandler = (request, response) =>
    void response.set('cache-control', 'no-store').json(discoveryDocument(request));
  route('/$discovery/rest').get(discover, sendError);
}
