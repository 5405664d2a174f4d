import { pino, type Logger } from 'pino';
import { InputError, messageOf } from '../core/errors.js';
import type { ServiceConfig } from './config.js';
import type { ServiceContext } from './context.js';
import { adminHandlers } from './http/admin.js';
import { createApp } from './http/app.js';
import { apiKeyCheck } from './http/keys.js';
import { modelHandlers } from './http/models.js';
import { probeHandlers } from './http/probes.js';
import { scoringHandlers } from './http/scoring.js';
import { listen, type Listener } from './http/server.js';
import { createMetrics } from './metrics.js';
import { versionsOf } from './models/local.js';
import { Changes } from './models/changes.js';
import { checkPolicies, objectionsOf } from './models/needs.js';
import { Registry } from './models/registry.js';
import { Residents, type Loaded } from './models/residents.js';
import { Policies } from './moderation/policies.js';
import type { Pools } from './pool/pools.js';
import { openObjects } from './store/objects.js';
import { Store } from './store/store.js';

function createLog(level: string): Logger {
  // Lines are written in batches, and dropped past 16 MB if nothing reads them.
  const output = pino.destination({ sync: false, minLength: 4096, periodicFlush: 100, maxLength: 16 << 20 });
  return pino({ level, base: undefined, formatters: { level: (label) => ({ level: label }) } }, output);
}

/** Joins the parts of the service, and starts listening. */
export async function assemble(
  config: ServiceConfig,
  pools: Pools,
  locals: Map<string, Loaded>,
): Promise<Listener> {
  const log = createLog(config.logLevel);
  pools.on('death', (err) => log.error({ err }, 'a worker died; starting another'));
  const [{ device }] = locals.values();

  const policies = await Policies.read(config.policies);
  const store = new Store(await openObjects(config.store));
  const residents = new Residents(pools, store, locals.values());
  const registry = new Registry(await versionsOf(locals), store, residents, log);
  // To start without the store would be to answer with other models than the operator chose.
  const [failure] = await registry.refresh().catch((error: unknown) => [error]);
  if (failure) throw new InputError(messageOf(failure));
  if (config.policies) checkPolicies(policies, registry, log);
  registry.watch();

  const context: ServiceContext = {
    ...{ config, registry, log },
    async score(model, texts, signal) {
      const results = await residents.run(model, { op: 'predict' }, texts, signal);
      metrics.texts.inc({ model: model.name }, texts.length);
      return JSON.parse(typeof results === 'string' ? results : new TextDecoder().decode(results));
    },
    acceptsKey: apiKeyCheck(config),
    appendFeedback: (row) => store.appendFeedback(row),
  };

  let stopping = false;
  const { crew } = pools.for('light');
  const metrics = createMetrics(registry, pools);
  const app = createApp(context, metrics, {
    ...scoringHandlers(registry, residents, policies),
    ...modelHandlers(registry, device),
    ...adminHandlers(new Changes(registry, store, residents, objectionsOf(config, policies)), store, config),
    ...probeHandlers(metrics, () => {
      if (stopping) return 'The service is stopping.';
      return crew.ready === 0 ? 'No worker is ready.' : undefined;
    }),
  });
  crew.startServing();
  const { url, close } = await listen(app, config.port, config.host);
  log.info({ url, device, workers: config.workers, store: config.store }, 'listening');

  return {
    url,
    async close() {
      stopping = true;
      log.info('stopping');
      await close();
      await pools.stop();
    },
  };
}
