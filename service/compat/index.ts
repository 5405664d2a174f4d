import { Router } from 'express';
import type { ServiceConfig } from '../config.js';
import type { ServiceContext } from '../context.js';

/** The routes that speak other services' protocols. They parse bodies, check keys and shape errors themselves. */
export function compatRoutes(context: ServiceContext): Router {
  void context;
  return Router();
}

/** The scores that a version of this model must have before it may become active. */
export function labelsNeededByCompat(config: ServiceConfig, modelName: string): string[] {
  void [config, modelName];
  return [];
}
