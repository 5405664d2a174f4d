import { setTimeout as sleep } from 'node:timers/promises';
import { calls, megabytesOf, MODEL, upload, type Run, type Scenario } from './scenario.js';
import { atRate, backToBack, capacityFor, quantile } from './traffic.js';

const SWAP_EVERY_MS = 10_000;
const OVERLOAD_MS = 8000;
const MAX_GROWTH = 1.1;

/** The first quarter is left to warming up. */
function checkFlat({ check }: Run, megabytes: number[]): void {
  const quarters = [0, 1, 2, 3].map((quarter) => {
    const [from, to] = [quarter, quarter + 1].map((edge) => Math.floor((edge * megabytes.length) / 4));
    return quantile(megabytes.slice(from, to), 0.5);
  });
  const figures = `median MB by quarter ${quarters.join(', ')}; peak ${Math.max(...megabytes)}`;
  check('memory levels off', quarters[3] <= quarters[1] * MAX_GROWTH, figures);
}

async function every<T>(ms: number, until: AbortSignal, action: (turn: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (!until.aborted) {
    results.push(await action(results.length));
    await sleep(ms, undefined, { signal: until }).catch(() => {});
  }
  return results;
}

export const mixed: Scenario = async (run) => {
  const { server, seconds, check } = run;
  // The first fetch loads its library, which would stall the load generator and count against the server.
  await megabytesOf(server);
  const rate = (await capacityFor(server.url, calls.predict)) / 2;
  const until = AbortSignal.timeout(seconds * 1000);
  const [predict, lime, explain, moderate, swaps, megabytes] = await Promise.all([
    atRate(server.url, calls.predict, rate, until),
    backToBack(server.url, calls.lime, 1, until),
    atRate(server.url, calls.explain, 2, until),
    atRate(server.url, calls.moderate, 20, until),
    every(SWAP_EVERY_MS, until, async (turn) =>
      turn % 3 === 2 ? (await server.admin('POST', `${MODEL}/rollback`)).status : upload(server),
    ),
    every(1000, until, () => megabytesOf(server)),
  ]);
  for (const [name, tally] of Object.entries({ predict, lime, explain, moderate })) {
    check(`${name} gets only 200s`, tally.hasOnly(200), tally);
  }
  check('predict p99 is under 50 ms at half of capacity', predict.p99() < 50, `${Math.round(rate)} a second`);
  check(
    'swaps succeed',
    swaps.every((status) => status < 300),
    `${swaps.length} swaps`,
  );
  checkFlat(run, megabytes);
};

/** With 32 texts a request, so that a client on the same machine can outrun the server. */
export const overload: Scenario = async ({ server, check }) => {
  const rate = 5 * (await capacityFor(server.url, calls.explain));
  const until = AbortSignal.timeout(OVERLOAD_MS);
  const [flood, health] = await Promise.all([
    atRate(server.url, calls.explain, rate, until),
    atRate(server.url, calls.health, 50, until),
  ]);
  check(
    'five times capacity gets only 200s and 429s',
    flood.hasOnly(200, 429),
    `${Math.round(rate)} a second`,
  );
  check('429s take under 100 ms', flood.p99(429) < 100, flood);
  check('health checks take under 100 ms', health.hasOnly(200) && health.p99() < 100, health);
  const after = await atRate(server.url, calls.predict, 200, AbortSignal.timeout(1000));
  check('recovery is at once', after.hasOnly(200) && after.p99() < 50, after);
};

export const uploads: Scenario = async (run) => {
  const [statuses, megabytes] = [new Set<number>(), [] as number[]];
  for (let count = 0; count < 50; count++) {
    statuses.add(await upload(run.server));
    await backToBack(run.server.url, calls.explain, 4, AbortSignal.timeout(100));
    megabytes.push(await megabytesOf(run.server));
  }
  run.check('50 uploads in a row succeed', statuses.size === 1 && statuses.has(201), [...statuses]);
  checkFlat(run, megabytes);
};
