import type { ServiceConfig } from './config.js';
import type { Listener } from './http/server.js';
import { loadLocalModels } from './models/local.js';
import { Pools } from './pool/pools.js';
import { giveWay, otherThreads } from './priority.js';

/** Resolves once the service answers. */
export async function startService(config: ServiceConfig): Promise<Listener> {
  const helpers = otherThreads();
  const pools = new Pools(config);
  try {
    // The workers load the models while this thread loads the HTTP stack.
    pools.for('light');
    const [locals, { assemble }] = await Promise.all([
      loadLocalModels(config.models, pools),
      import('./assemble.js'),
    ]);
    const listener = await assemble(config, pools, locals);
    // A model swap wakes them all at once, and they would outnumber the threads that answer.
    for (const id of helpers) giveWay(id);
    return listener;
  } catch (error) {
    await pools.stop();
    throw error;
  }
}
