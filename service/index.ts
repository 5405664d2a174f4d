import type { ServiceConfig } from './config.js';
import type { Listener } from './http/server.js';
import { loadLocalModels } from './models/local.js';
import { Pools } from './pool/pools.js';

/** Resolves once the service answers. */
export async function startService(config: ServiceConfig): Promise<Listener> {
  const pools = new Pools(config);
  try {
    // The workers load the models while this thread loads the HTTP stack.
    pools.for('light');
    const [locals, { assemble }] = await Promise.all([
      loadLocalModels(config.models, pools),
      import('./assemble.js'),
    ]);
    return await assemble(config, pools, locals);
  } catch (error) {
    await pools.stop();
    throw error;
  }
}
