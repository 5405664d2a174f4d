import { ServiceError } from '../errors.js';
import type { Metrics } from '../metrics.js';
import type { Handler } from './operations.js';

/** @param whyNotReady gives the reason to keep traffic away, if there is one */
export function probeHandlers(
  metrics: Metrics,
  whyNotReady: () => string | undefined,
): Record<string, Handler> {
  return {
    liveness: (_, __, response) => response.json({ status: 'ok' }),

    readiness(_, __, response) {
      const reason = whyNotReady();
      if (reason) throw new ServiceError(503, reason);
      response.json({ status: 'ok' });
    },

    metrics: async (_, __, response) =>
      response.type(metrics.registry.contentType).send(await metrics.registry.metrics()),
  };
}
