import type { Device, Network } from '../../core/contracts.js';
import { InputError, LimitError } from '../../core/errors.js';
import type { LoadOptions } from '../../core/load.js';
import type { Manifest } from '../../core/manifest.js';
import type { ExplainOptions, Model } from '../../core/model.js';
import type { Rules } from '../moderation/policy.js';

export type Task =
  | { op: 'predict' }
  | { op: 'explain'; options: Omit<ExplainOptions, 'signal'> }
  | { op: 'moderate'; rules: Rules }
  | { op: 'neighbors'; limit: number };

/** One request's work. A loaded model goes by the descriptor of its open file. */
export interface Job {
  fd: number;
  task: Task;
  texts: string[];
}

export interface WorkerOptions extends LoadOptions {
  /** Of the models that the worker is for. */
  cost: Network['cost'];
}

export interface Description {
  version: string;
  manifest: Manifest;
  cost: Network['cost'];
  device: Device;
}

export function describe({ version, manifest, network, device }: Model): Description {
  return { version, manifest, cost: network.cost, device };
}

export type Call =
  | { type: 'load'; fd: number; version?: string }
  | { type: 'unload'; fd: number }
  | { type: 'run'; jobs: Job[] };
export type ToWorker = { id: number; call: Call } | { cancel: number } | { stop: true };

/** Errors lose their class and fields between threads, so they travel in this form. */
export interface Fault {
  name: string;
  message: string;
  field?: string;
  stack?: string;
}

export type Outcome<T> = { value: T } | { fault: Fault };
export type FromWorker = { id: number } & Outcome<unknown>;

export function toFault(error: unknown): Fault {
  const { name, message, field, stack } = (
    error instanceof Error ? error : new Error(String(error))
  ) as Fault;
  return { name, message, field, stack };
}

export function fromFault({ name, message, field, stack }: Fault): Error {
  if (name === 'LimitError') return new LimitError(message, field);
  if (name === 'InputError') return new InputError(message, field);
  return Object.assign(new Error(message), { stack });
}
