import { Router } from 'express';

/** The playground at `/`, the API reference at `/docs`, and their assets. None needs a key. */
export function playgroundRoutes(): Router {
  return Router();
}
