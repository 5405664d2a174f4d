import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/** Stands for the status of a request that got no answer. */
const NO_ANSWER = 0;

export interface Call {
  path: string;
  /** With none, the call is a GET. */
  body?: () => string;
}

/** The statuses and times of a stream of requests. */
export class Tally {
  private readonly times = new Map<number, number[]>();

  add(status: number, ms: number): void {
    if (!this.times.get(status)?.push(ms)) this.times.set(status, [ms]);
  }

  count(status: number): number {
    return this.times.get(status)?.length ?? 0;
  }

  hasOnly(...statuses: number[]): boolean {
    return this.times.size > 0 && [...this.times.keys()].every((status) => statuses.includes(status));
  }

  /** In milliseconds. */
  p99(status = 200): number {
    return quantile(this.times.get(status) ?? [], 0.99);
  }

  toString(): string {
    const parts = [...this.times].map(([status, times]) => {
      const [p50, p99] = [0.5, 0.99].map((share) => quantile(times, share).toFixed(1));
      return `${times.length} x ${status || 'no answer'} (p50 ${p50} ms, p99 ${p99} ms)`;
    });
    return parts.join(', ');
  }
}

export function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor((values.length - 1) * share)];
}

function send(
  url: URL,
  agent: Agent,
  { body }: Call,
  tally: Tally,
  since = performance.now(),
): Promise<void> {
  return new Promise<number>((resolve) => {
    const failed = (): void => resolve(NO_ANSWER);
    request(url, { agent, method: body ? 'POST' : 'GET' }, (response) => {
      response.on('error', failed).on('end', () => resolve(response.statusCode!));
      response.resume();
    })
      .on('error', failed)
      .end(body?.());
  }).then((status) => tally.add(status, performance.now() - since));
}

/** Each of `clients` sends its next request when its last is answered. */
export async function backToBack(
  origin: string,
  call: Call,
  clients: number,
  until: AbortSignal,
): Promise<Tally> {
  const [url, agent, tally] = [new URL(call.path, origin), new Agent({ keepAlive: true }), new Tally()];
  await Promise.all(
    Array.from({ length: clients }, async () => {
      while (!until.aborted) await send(url, agent, call, tally);
    }),
  );
  agent.destroy();
  return tally;
}

/** Sends on schedule whatever the answers do, and times each request from when it was due. */
export async function atRate(
  origin: string,
  call: Call,
  perSecond: number,
  until: AbortSignal,
): Promise<Tally> {
  const agent = new Agent({ keepAlive: true, maxSockets: 2000, maxFreeSockets: 2000 });
  const [url, tally, pending] = [new URL(call.path, origin), new Tally(), new Set<Promise<unknown>>()];
  for (let due = performance.now(); !until.aborted; await sleep(1)) {
    for (const now = performance.now(); due <= now; due += 1000 / perSecond) {
      const sending: Promise<unknown> = send(url, agent, call, tally, due).then(() =>
        pending.delete(sending),
      );
      pending.add(sending);
    }
  }
  await Promise.all(pending);
  agent.destroy();
  return tally;
}

/** Answers a second, after a warm-up. */
export async function capacityFor(origin: string, call: Call): Promise<number> {
  await backToBack(origin, call, 32, AbortSignal.timeout(2000));
  return (await backToBack(origin, call, 32, AbortSignal.timeout(3000))).count(200) / 3;
}
