import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Detector } from './detector.js';
import type { Lane } from './lanes.js';
import type { Description, WorkerOptions } from './protocol.js';
import { Thread, ThreadDied } from './thread.js';

const RESTART_PAUSE_MS = 1000;

export interface Member {
  thread: Thread;
  /** It holds every model of the crew. */
  ready: boolean;
  /** Batches in hand. */
  busy: Record<Lane, number>;
}

export interface CrewEvents {
  onAvailable(): void;
  onDeath(error: Error): void;
  /** A replacement could not load the models. Another will try. */
  onUnfit(error: Error): void;
}

/** Worker threads that all hold the same models. One that dies is replaced. */
export class Crew {
  readonly members = new Set<Member>();
  /** Versions, by the descriptors of their files. */
  private readonly loaded = new Map<number, string>();
  private readonly inTurn = pLimit(1);
  private serving = false;
  private stopped = false;

  constructor(
    size: number,
    private readonly options: WorkerOptions,
    private readonly detector: Detector,
    private readonly events: CrewEvents,
  ) {
    for (let count = 0; count < size; count++) this.hire().ready = true;
  }

  get ready(): number {
    return [...this.members].filter(({ ready }) => ready).length;
  }

  /** From now on, workers load a model one after another, which leaves more of the machine to requests. */
  startServing(): void {
    this.serving = true;
  }

  /** With a `version`, a file that has another is refused. */
  load(fd: number, version?: string): Promise<Description> {
    return this.inTurn(async () => {
      // A worker that dies meanwhile gets the model with all the others, when it is replaced.
      const survivors = (error: unknown): undefined => {
        if (!(error instanceof ThreadDied)) throw error;
      };
      const limit = pLimit(this.serving ? 1 : Infinity);
      const answers = await Promise.allSettled(
        [...this.members].map((member) =>
          limit(() => member.thread.call<Description>({ type: 'load', fd, version }).catch(survivors)),
        ),
      );
      const failure = answers.find((answer) => answer.status === 'rejected');
      const description = answers.map((answer) => 'value' in answer && answer.value).find(Boolean);
      if (failure || !description) {
        await this.unloadNow(fd);
        throw failure?.reason ?? new ThreadDied('Every worker died while loading a model');
      }
      this.loaded.set(fd, description.version);
      return description;
    });
  }

  unload(fd: number): Promise<void> {
    return this.inTurn(() => this.unloadNow(fd));
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all([...this.members].map(({ thread }) => thread.stop()));
  }

  private async unloadNow(fd: number): Promise<void> {
    this.loaded.delete(fd);
    for (const member of [...this.members]) await member.thread.call({ type: 'unload', fd }).catch(() => {});
  }

  private hire(): Member {
    const thread = new Thread(this.options, this.detector.connect(), (error) => {
      this.members.delete(member);
      if (this.stopped) return;
      this.events.onDeath(error);
      // One that never got going would fail again at once.
      void sleep(member.ready ? 0 : RESTART_PAUSE_MS).then(() => this.inTurn(() => this.replace()));
    });
    const member = { thread, ready: false, busy: { quick: 0, bulk: 0, sampling: 0 } };
    this.members.add(member);
    return member;
  }

  private async replace(): Promise<void> {
    if (this.stopped) return;
    const member = this.hire();
    try {
      for (const [fd, version] of this.loaded) await member.thread.call({ type: 'load', fd, version });
      member.ready = true;
      this.events.onAvailable();
    } catch (error) {
      if (error instanceof ThreadDied) return;
      this.events.onUnfit(error as Error);
      await member.thread.stop();
    }
  }
}
