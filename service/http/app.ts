import { STATUS_CODES } from 'node:http';
import express, { type ErrorRequestHandler, type Express } from 'express';
import { compatRoutes } from '../compat/index.js';
import type { ServiceContext } from '../context.js';
import { ServiceError } from '../errors.js';
import type { Metrics } from '../metrics.js';
import { playgroundRoutes } from '../playground.js';
import { noteFailure } from './exchange.js';
import { guardsFor } from './keys.js';
import { observe } from './observe.js';
import { mountOperations, type Handler } from './operations.js';
import { specText } from './spec.js';

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- Express knows an error handler by its four parameters
const sendProblem: ErrorRequestHandler = (error, _request, response, _next) => {
  if (response.headersSent || response.closed) return void response.destroy();
  const { status, message: detail, field } = noteFailure(response, error);
  const problem = { type: 'about:blank', title: STATUS_CODES[status], status, detail, field };
  response.writeHead(status, { 'content-type': 'application/problem+json' }).end(JSON.stringify(problem));
};

export function createApp(
  context: ServiceContext,
  metrics: Metrics,
  handlers: Record<string, Handler>,
): Express {
  const app = express().disable('x-powered-by').disable('etag');
  app.use(observe(context.log, metrics));
  // These go first because leaving a router unmatched costs a turn of the event loop. Their key check and
  // body parser belong to each route, so the routers below get neither.
  mountOperations(app, handlers, guardsFor(context.config));
  app.get('/openapi.yaml', (_, response) => void response.type('application/yaml').send(specText));
  app.use(compatRoutes(context));
  app.use(playgroundRoutes());
  app.use(() => {
    throw new ServiceError(404, 'There is no such route. /docs lists them.');
  });
  app.use(sendProblem);
  return app;
}
