import type { FileHandle } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { Network } from '../../core/contracts.js';
import { messageOf } from '../../core/errors.js';
import type { Manifest } from '../../core/manifest.js';
import { isDiskFull, ServiceError } from '../errors.js';
import type { ObjectStore } from './objects.js';

const STORE_FORMAT = 1;
const FORMAT_KEY = 'format.json';
const RECORD_KEY = /^models\/([^/]+)\/[0-9a-f]{16}\.json$/;
const ACTIVATION_KEY = /^models\/([^/]+)\/active-(\d+)-(\w+)$/;

export interface VersionRecord {
  version: string;
  manifest: Manifest;
  cost: Network['cost'];
  bytes: number;
  uploadedAt?: string;
}

export interface Activation {
  key: string;
  sequence: number;
  /** A version, or `local` for the file that each replica was started with. */
  target: string;
}

export interface StoredModel {
  records: VersionRecord[];
  /** The latest comes first. */
  activations: Activation[];
}

/** One row of training data: `text`, and a score for each label. */
export type Feedback = { text: string } & Record<string, string | number>;

/**
 * The layout of models in an object store. No object is ever changed, so replicas need no lock, and one
 * listing shows the whole state:
 *
 *     models/NAME/VERSION.onnx             the file
 *     models/NAME/VERSION.json             its record, written after it: the version now exists
 *     models/NAME/active-SEQUENCE-VERSION  the highest of these names the active version
 */
export class Store {
  /** By key. A record never changes, so it is read once. */
  private records = new Map<string, VersionRecord>();
  private formatted = false;
  private readonly inTurn = pLimit(1);

  constructor(private readonly objects: ObjectStore) {}

  read(): Promise<Map<string, StoredModel>> {
    return reach(async () => {
      const keys = (await this.objects.list('models/')).sort().reverse();
      await this.checkFormat();
      const models = new Map<string, StoredModel>();
      const modelOf = (name: string): StoredModel =>
        models.get(name) ?? models.set(name, { records: [], activations: [] }).get(name)!;

      for (const key of keys) {
        const [, name, sequence, target] = ACTIVATION_KEY.exec(key) ?? [];
        if (name) modelOf(name).activations.push({ key, sequence: Number(sequence), target });
      }
      const records = new Map<string, VersionRecord>();
      for (const key of keys) {
        const [, name] = RECORD_KEY.exec(key) ?? [];
        const record = name && (this.records.get(key) ?? (await this.readJson<VersionRecord>(key)));
        if (!record) continue;
        records.set(key, record);
        modelOf(name).records.push(record);
      }
      this.records = records;
      return models;
    });
  }

  open(name: string, version: string): Promise<FileHandle> {
    return reach(() => this.objects.open(`models/${name}/${version}.onnx`));
  }

  async add(name: string, record: VersionRecord, file: FileHandle): Promise<void> {
    await this.write(`models/${name}/${record.version}.onnx`, file);
    await this.write(`models/${name}/${record.version}.json`, JSON.stringify(record));
  }

  /** Two replicas may take the same number at once. Then both agree on the order of the two keys. */
  async activate(name: string, target: string, earlier: Activation[]): Promise<void> {
    const sequence = String((earlier[0]?.sequence ?? 0) + 1).padStart(10, '0');
    await this.write(`models/${name}/active-${sequence}-${target}`, '');
    await this.forget(earlier.filter((activation) => activation.target === target));
  }

  /** The oldest goes first, so the active version changes only with the last deletion. */
  async forget(activations: Activation[]): Promise<void> {
    for (const { key } of activations.toReversed()) await reach(() => this.objects.delete(key));
  }

  async remove(name: string, version: string): Promise<void> {
    await reach(() => this.objects.delete(`models/${name}/${version}.json`));
    await reach(() => this.objects.delete(`models/${name}/${version}.onnx`));
  }

  async appendFeedback(row: Feedback): Promise<void> {
    await this.readyToWrite();
    await reach(() => this.objects.append('feedback', `${JSON.stringify(row)}\n`));
  }

  async readFeedback(): Promise<AsyncIterable<string | Uint8Array>> {
    await reach(() => this.checkFormat());
    return this.objects.readLog('feedback');
  }

  private async write(key: string, content: string | FileHandle): Promise<void> {
    await this.readyToWrite();
    await reach(() => this.objects.write(key, content));
  }

  /** Nothing is written to a store that has gone, or that a newer release has taken over. */
  private async readyToWrite(): Promise<void> {
    await reach(() => this.checkFormat());
    // Some S3 servers stall on many writes of one key at once.
    await this.inTurn(async () => {
      if (this.formatted) return;
      await reach(() => this.objects.write(FORMAT_KEY, JSON.stringify({ format: STORE_FORMAT })));
      this.formatted = true;
    });
  }

  private async checkFormat(): Promise<void> {
    const wasFormatted = this.formatted;
    const marker = await this.readJson<{ format: number }>(FORMAT_KEY);
    // An unmounted folder looks just like an empty one, and must not undo every upload.
    if (!marker && wasFormatted) throw new Error(`its ${FORMAT_KEY} has gone`);
    this.formatted ||= marker !== undefined;
    if (marker && marker.format > STORE_FORMAT) {
      throw new Error(
        `it has format ${marker.format}, and this release reads up to ${STORE_FORMAT}. Upgrade Priorlens`,
      );
    }
  }

  private async readJson<T>(key: string): Promise<T | undefined> {
    const json = await this.objects.read(key);
    try {
      return json === undefined ? undefined : JSON.parse(json);
    } catch (error) {
      throw new Error(`its ${key} is damaged`, { cause: error });
    }
  }
}

function reach<T>(action: () => Promise<T>): Promise<T> {
  return action().catch((cause: unknown) => {
    if (isDiskFull(cause)) throw cause;
    throw new ServiceError(503, `The model store cannot be used: ${messageOf(cause)}.`);
  });
}
