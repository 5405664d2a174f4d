import type { Logger } from 'pino';
import type { Prediction } from '../core/results.js';
import type { ServiceConfig } from './config.js';
import type { ModelVersion } from './models/catalog.js';
import type { Registry } from './models/registry.js';
import type { Feedback } from './store/store.js';

/**
 * What a route needs from the service. `failureOf` (errors.ts) gives the status and message of any error
 * that these throw; `clientSignal`, `bearerToken` and `noteFailure` (http/exchange.ts) serve each request.
 *
 * @example
 * const model = context.registry.resolve(context.config.compatModel);
 * const [{ scores }] = await context.score(model, [text], clientSignal(response));
 */
export interface ServiceContext {
  config: ServiceConfig;
  registry: Registry;
  /** Texts and keys never go in it. */
  log: Logger;
  score(model: ModelVersion, texts: string[], signal: AbortSignal): Promise<Prediction[]>;
  /** True for any key, or none, when the service has no API keys. */
  acceptsKey(key: string | undefined): boolean;
  /** Resolves once the row is durable. The caller checks `config.feedback`. */
  appendFeedback(row: Feedback): Promise<void>;
}
