import type { ServiceContext } from '../../context.js';
import type { ModelVersion } from '../../models/catalog.js';

/** One call of a method, which came alone or in a batch. */
export interface Call {
  context: ServiceContext;
  model: ModelVersion;
  body: string;
  signal: AbortSignal;
}
