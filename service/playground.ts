import { join } from 'node:path';
import express, { Router, type Response } from 'express';
import { PACKAGE_ROOT } from '../core/shipped.js';

const FOLDER = join(PACKAGE_ROOT, 'dist/web/public');

/** The pages hold users' texts and the admin token, so they can load nothing from, and send nothing to, other sites. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

function setHeaders(response: Response): void {
  response.set({
    'content-security-policy': POLICY,
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'no-referrer',
  });
}

/** The playground at `/`, the API reference at `/docs`, and their assets. None needs a key. */
export function playgroundRoutes(): Router {
  const files = express.static(FOLDER, { extensions: ['html'], redirect: false, setHeaders });
  const router = Router({ strict: true });
  for (const path of ['/', '/docs', '/assets/:file']) router.get(path, files);
  // The pages' links are relative, so that they work under a proxy's prefix.
  return router.get('/docs/', (_, response) => response.redirect('../docs'));
}
