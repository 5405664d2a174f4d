import type { Request, Response } from 'express';
import { failureOf, RETRY_AFTER_SECONDS, type Failure } from '../errors.js';

/** How long a request may take to arrive, and how long an upload or a large answer may stand still. */
export const STALL_MS = 30_000;

/** Aborts when the client leaves before its answer, so that its work is dropped. */
export function clientSignal(response: Response): AbortSignal {
  const controller = new AbortController();
  if (response.closed) controller.abort();
  else response.on('close', () => response.writableFinished || controller.abort());
  return controller.signal;
}

export function bearerToken(request: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

/** Does what every failed request needs, whatever the shape of its body: the log entry and `Retry-After`. */
export function noteFailure(response: Response, error: unknown): Failure {
  const failure = failureOf(error);
  // The messages of 4xx errors may quote the request, so only the service's own faults are logged.
  if (failure.status >= 500) response.locals.error = error;
  if (failure.status === 429 || failure.status === 503)
    response.setHeader('retry-after', RETRY_AFTER_SECONDS);
  return failure;
}
