import { randomUUID } from 'node:crypto';
import type { RequestHandler } from 'express';
import type { Logger } from 'pino';
import type { Metrics } from '../metrics.js';

const SOUND_ID = /^[\w.:-]{1,128}$/;
const PROBES = new Set(['/healthz', '/readyz', '/metrics']);
/** As nginx logs a client that left before its answer. */
const CLIENT_LEFT = 499;

/** Gives each request an id, a log line and its metrics. They name the route's pattern: a URL may hold a key or a word. */
export function observe(log: Logger, metrics: Metrics): RequestHandler {
  return (request, response, next) => {
    const started = performance.now();
    const given = request.headers['x-request-id'];
    const id = typeof given === 'string' && SOUND_ID.test(given) ? given : randomUUID();
    response.setHeader('x-request-id', id);

    response.on('close', () => {
      const elapsed = performance.now() - started;
      const { method } = request;
      const route = String(request.route?.path ?? 'other');
      const status = response.writableFinished ? response.statusCode : CLIENT_LEFT;
      const { model, texts, error: err } = response.locals;
      metrics.requests.observe({ method, route, status }, elapsed / 1000);
      if (texts && status === 200) metrics.texts.inc({ model: model.name }, texts);

      const ms = Math.round(elapsed * 100) / 100;
      const level = PROBES.has(route) ? 'debug' : err ? 'error' : 'info';
      log[level](
        { id, method, route, status, ms, model: model?.name, version: model?.version, texts, err },
        'request',
      );
    });
    next();
  };
}
