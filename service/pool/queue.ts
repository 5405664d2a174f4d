import { ServiceError } from '../errors.js';
import type { Encoded } from './jobs.js';
import type { Job } from './protocol.js';

export interface Ticket {
  job: Job;
  size: number;
  signal: AbortSignal;
  /** How many workers have died with this job in hand. */
  deaths: number;
  resolve(results: Encoded): void;
  reject(error: unknown): void;
}

/** First in, first out, and bounded both in requests and in characters. */
export class Queue {
  characters = 0;
  private tickets = new Set<Ticket>();

  constructor(private readonly limits: { requests: number; characters: number }) {}

  get length(): number {
    return this.tickets.size;
  }

  add(ticket: Ticket): void {
    const { requests, characters } = this.limits;
    if (this.length >= requests || this.characters >= characters) {
      throw new ServiceError(429, 'The service has more work than it can queue. Try again shortly.');
    }
    this.tickets.add(ticket);
    this.characters += ticket.size;
  }

  /** These were admitted once, so they go to the front whatever the bounds. */
  putBack(tickets: Ticket[]): void {
    this.tickets = new Set([...tickets, ...this.tickets]);
    for (const { size } of tickets) this.characters += size;
  }

  remove(ticket: Ticket): boolean {
    if (!this.tickets.delete(ticket)) return false;
    this.characters -= ticket.size;
    return true;
  }

  /** The first ticket, and those after it that fit in `characters`. */
  take(characters: number): Ticket[] {
    const batch: Ticket[] = [];
    for (const ticket of this.tickets) {
      characters -= ticket.size;
      if (characters < 0 && batch.length > 0) break;
      this.remove(ticket);
      batch.push(ticket);
    }
    return batch;
  }
}
