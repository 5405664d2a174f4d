import type { DeviceChoice } from '../core/onnx/session.js';

/** Everything that `priorlens serve` takes from its options and variables. */
export interface ServiceConfig {
  port: number;
  host: string;
  /** A folder, or `s3://bucket/prefix`. */
  store: string;
  /** Files to serve by name until an upload replaces them. The shipped models are among them. */
  models: Record<string, string>;
  workers: number;
  /** Threads for each graph run of a heavy model. */
  threads: number;
  device: DeviceChoice;
  /** How many cheap requests may wait. The other bounds of the queue scale with it. */
  queue: number;
  /** The file of named moderation policies. */
  policies?: string;
  /** By default both limits follow the size of the file. */
  trialSeconds?: number;
  /** In MB. */
  trialMemory?: number;
  logLevel: string;
  /** With none, scoring needs no key. */
  apiKeys: string[];
  adminToken?: string;
  /** Whether suggested scores are saved to the store. */
  feedback: boolean;
  /** The OpenAI categories that the operator relies on. With none, that route is off. */
  openaiCategories: string[];
  /** The model behind the Perspective and OpenAI routes. */
  compatModel: string;
}
