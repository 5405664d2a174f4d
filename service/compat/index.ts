import { Router } from 'express';
import { TOXICITY_LABELS } from '../../core/shipped.js';
import type { ServiceConfig } from '../config.js';
import type { ServiceContext } from '../context.js';
import { mountOpenai } from './openai/routes.js';
import { mountPerspective } from './perspective/routes.js';

/** The routes that speak other services' protocols. They parse bodies, check keys and shape errors themselves. */
export function compatRoutes(context: ServiceContext): Router {
  const { config, registry, log } = context;
  // Only a running service can take the upload of a missing model, so this does not stop the start.
  if (!registry.activeVersion(config.compatModel))
    log.warn(
      `The Perspective and OpenAI routes will fail until the model "${config.compatModel}" is active.`,
    );

  const router = Router();
  mountPerspective(router, context);
  mountOpenai(router, context);
  return router;
}

/** The scores that a version of this model must have before it may become active. */
export function labelsNeededByCompat(config: ServiceConfig, modelName: string): string[] {
  return modelName === config.compatModel ? TOXICITY_LABELS : [];
}
