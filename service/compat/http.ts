import express, { type ErrorRequestHandler } from 'express';
import type { Failure } from '../errors.js';
import { noteFailure } from '../http/exchange.js';

export const MAX_BODY_BYTES = 2 * 1024 * 1024;

/** Google's own samples send no Content-Type, so a body is read whatever its type. */
export const readText = (limit: number): express.RequestHandler => express.text({ limit, type: () => true });

/** Answers a route's errors in its protocol's shape. */
export function errorsAs(shape: (failure: Failure, error: unknown) => object): ErrorRequestHandler {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- Express knows an error handler by its four parameters
  return (error, _request, response, _next) => {
    if (response.headersSent || response.closed) return void response.destroy();
    const failure = noteFailure(response, error);
    response.status(failure.status).json(shape(failure, error));
  };
}
