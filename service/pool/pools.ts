import { EventEmitter } from 'node:events';
import type { Network } from '../../core/contracts.js';
import type { ServiceConfig } from '../config.js';
import { Detector } from './detector.js';
import { Pool } from './pool.js';

/**
 * One graph run of a heavy model blocks its thread for longer than a cheap request should take. So heavy
 * models get a worker of their own, started on first need, which also keeps their weights in memory only once.
 */
export class Pools extends EventEmitter<{ death: [Error] }> {
  readonly started = new Map<Network['cost'], Pool>();
  private readonly detector = new Detector();

  constructor(private readonly config: ServiceConfig) {
    super();
  }

  for(cost: Network['cost']): Pool {
    let pool = this.started.get(cost);
    if (!pool) {
      const { workers, threads, device, queue } = this.config;
      const shape = cost === 'light' ? { workers, threads: 1 } : { workers: 1, threads };
      pool = new Pool({ cost, device, queue, ...shape }, this.detector).on('death', (error) =>
        this.emit('death', error),
      );
      this.started.set(cost, pool);
    }
    return pool;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.started.values()].map(({ crew }) => crew.stop()));
    await this.detector.stop();
  }
}
