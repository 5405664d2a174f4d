import type { FileHandle } from 'node:fs/promises';

/** What a folder and a bucket have in common. Keys are paths with `/`. A write is durable, and whole or absent. */
export interface ObjectStore {
  /** Every key under a prefix that ends in `/`. */
  list(prefix: string): Promise<string[]>;
  /** `undefined` when there is no such key. */
  read(key: string): Promise<string | undefined>;
  /** A local file with the object's bytes, which the caller closes. */
  open(key: string): Promise<FileHandle>;
  write(key: string, content: string | FileHandle): Promise<void>;
  delete(key: string): Promise<void>;
  /** Adds a line, with its line end, to a log that many replicas write. */
  append(log: string, line: string): Promise<void>;
  readLog(log: string): AsyncIterable<string | Uint8Array>;
}

export async function openObjects(location: string): Promise<ObjectStore> {
  if (!location.includes('://')) return new (await import('./folder.js')).FolderStore(location);
  return new (await import('./s3.js')).S3Store(location, process.env);
}
