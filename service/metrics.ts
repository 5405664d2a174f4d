import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry as MetricRegistry } from 'prom-client';
import type { Registry } from './models/registry.js';
import type { Pools } from './pool/pools.js';

export interface Metrics {
  registry: MetricRegistry;
  requests: Histogram<'method' | 'route' | 'status'>;
  texts: Counter<'model'>;
}

/** No label takes its value from a request, so callers can neither leak into the series nor multiply them. */
export function createMetrics(models: Registry, pools: Pools): Metrics {
  const registry = new MetricRegistry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });

  function gauge(name: string, help: string, labelNames: string[], fill: (gauge: Gauge) => void): void {
    const metric: Gauge = new Gauge({
      ...{ name, help, labelNames, registers },
      collect() {
        metric.reset();
        fill(metric);
      },
    });
  }

  gauge('priorlens_queued_requests', 'Requests that wait for a worker.', ['pool', 'lane'], (metric) => {
    for (const [pool, { queues }] of pools.started) {
      for (const [lane, queue] of queues) metric.set({ pool, lane }, queue.length);
    }
  });
  gauge('priorlens_running_batches', 'Batches that workers have in hand.', ['pool'], (metric) => {
    for (const [pool, { crew }] of pools.started) {
      metric.set({ pool }, 0);
      for (const { busy } of crew.members) metric.inc({ pool }, busy.quick + busy.bulk + busy.sampling);
    }
  });
  gauge('priorlens_workers', 'Workers that are ready.', ['pool'], (metric) => {
    for (const [pool, { crew }] of pools.started) metric.set({ pool }, crew.ready);
  });
  gauge(
    'priorlens_active_version',
    '1 for the active version of each model.',
    ['model', 'version'],
    (metric) => {
      for (const { name } of models.list()) {
        const active = models.activeVersion(name);
        if (active) metric.set({ model: name, version: active.version }, 1);
      }
    },
  );
  gauge('priorlens_store_up', '1 when the last read of the store worked.', [], (metric) => {
    metric.set(Number(models.storeIsUp));
  });

  const deaths = new Counter({
    name: 'priorlens_worker_deaths_total',
    help: 'Workers that died.',
    registers,
  });
  pools.on('death', () => deaths.inc());

  const requests = new Histogram({
    name: 'priorlens_request_duration_seconds',
    help: 'Time from the head of a request to the end of its answer.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60],
    registers,
  });
  const texts = new Counter({
    name: 'priorlens_texts_total',
    help: 'Texts scored.',
    labelNames: ['model'],
    registers,
  });
  return { registry, requests, texts };
}
