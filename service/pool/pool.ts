import { EventEmitter } from 'node:events';
import type { Network } from '../../core/contracts.js';
import { ServiceError } from '../errors.js';
import { Crew, type Member } from './crew.js';
import type { Detector } from './detector.js';
import type { Encoded } from './jobs.js';
import { BATCH_CHARACTERS, laneOf, LANES, sizeOf, type Lane } from './lanes.js';
import { fromFault, type Job, type Outcome, type WorkerOptions } from './protocol.js';
import { Queue, type Ticket } from './queue.js';

const MAX_DEATHS = 3;
/** Jobs merge only this far, or one worker takes a whole burst while the others idle. */
const MERGED_SHARE = 1 / 5;

export interface PoolOptions extends WorkerOptions {
  workers: number;
  queue: number;
}

/** Runs jobs on worker threads. Jobs that wait together go as one batch; a lone one goes at once. */
export class Pool extends EventEmitter<{ death: [Error] }> {
  readonly crew: Crew;
  readonly queues: Map<Lane, Queue>;
  private readonly cost: Network['cost'];
  private scheduled = false;

  constructor({ workers, queue, ...options }: PoolOptions, detector: Detector) {
    super();
    this.cost = options.cost;
    this.crew = new Crew(workers, options, detector, {
      onAvailable: () => this.schedule(),
      onDeath: (error) => this.emit('death', error),
      onUnfit: (error) => this.crew.ready === 0 && this.refuseAll(error),
    });
    const scale = (queue * BATCH_CHARACTERS[this.cost]) / BATCH_CHARACTERS.light;
    this.queues = new Map(
      Object.entries(LANES).map(([lane, { requests, characters }]) => [
        lane as Lane,
        new Queue({ requests: requests * queue, characters: characters * scale }),
      ]),
    );
  }

  run(job: Job, signal: AbortSignal): Promise<Encoded> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const ticket = { job, size: sizeOf(job), signal, deaths: 0, resolve, reject };
      const queue = this.queues.get(laneOf(job, ticket.size, this.cost))!;
      queue.add(ticket);
      signal.addEventListener('abort', () => queue.remove(ticket) && reject(signal.reason));
      this.schedule();
    });
  }

  /** Waits only for the end of this turn of the event loop, which gathers the requests that came together. */
  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      for (const [lane, queue] of this.queues) {
        for (let member; queue.length > 0 && (member = this.leastBusy(lane));) {
          void this.send(member, lane, queue.take(lane === 'quick' ? this.batchSize(queue) : 0));
        }
      }
    });
  }

  /** Batches grow with a backlog: one that shares its worker with a long job gets few turns, and must use them. */
  private batchSize({ characters }: Queue): number {
    const most = BATCH_CHARACTERS[this.cost];
    return Math.min(most, Math.max(most * MERGED_SHARE, characters / this.crew.members.size));
  }

  private leastBusy(lane: Lane): Member | undefined {
    const load = ({ busy }: Member): number => busy.quick + 2 * (busy.bulk + busy.sampling);
    let best: Member | undefined;
    for (const member of this.crew.members) {
      const free = member.ready && member.busy[lane] < LANES[lane].slots;
      if (free && (!best || load(member) < load(best))) best = member;
    }
    return best;
  }

  private async send(member: Member, lane: Lane, tickets: Ticket[]): Promise<void> {
    member.busy[lane]++;
    try {
      const jobs = tickets.map(({ job }) => job);
      const signal = tickets.length === 1 ? tickets[0].signal : undefined;
      const outcomes = await member.thread.call<Outcome<Encoded>[]>({ type: 'run', jobs }, signal);
      for (const [index, outcome] of outcomes.entries()) {
        if ('value' in outcome) tickets[index].resolve(outcome.value);
        else tickets[index].reject(fromFault(outcome.fault));
      }
    } catch (error) {
      this.retry(lane, tickets, error);
    } finally {
      member.busy[lane]--;
      this.schedule();
    }
  }

  private refuseAll(cause: Error): void {
    const error = new ServiceError(503, 'No worker can load the models.', undefined, { cause });
    for (const queue of this.queues.values()) for (const ticket of queue.take(Infinity)) ticket.reject(error);
  }

  /** Scoring changes nothing, so a dead worker's jobs can run again, short of one that keeps killing workers. */
  private retry(lane: Lane, tickets: Ticket[], cause: unknown): void {
    const again: Ticket[] = [];
    for (const ticket of tickets) {
      if (++ticket.deaths < MAX_DEATHS && !ticket.signal.aborted) again.push(ticket);
      else
        ticket.reject(
          new ServiceError(503, 'Workers died while running this request.', undefined, { cause }),
        );
    }
    this.queues.get(lane)!.putBack(again);
  }
}
