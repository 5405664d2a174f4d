import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { chunksOf, withFile } from '../files.js';
import type { ObjectStore } from './objects.js';

/** No write takes this long, so an older draft was left by a process that was killed. */
const ABANDONED_MS = 60 * 60 * 1000;

function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

/** The folder is made by the first write, so a service that takes no uploads needs no writable disk. */
export class FolderStore implements ObjectStore {
  private readonly root: string;

  constructor(folder: string) {
    this.root = resolve(folder);
  }

  async list(prefix: string): Promise<string[]> {
    const folder = join(this.root, prefix);
    const entries = await fs.readdir(folder, { recursive: true, withFileTypes: true }).catch(ifMissing);
    return (entries ?? [])
      .filter((entry) => !entry.isDirectory())
      .map(({ parentPath, name }) => relative(this.root, join(parentPath, name)).replaceAll(sep, '/'));
  }

  read(key: string): Promise<string | undefined> {
    return fs.readFile(join(this.root, key), 'utf8').catch(ifMissing);
  }

  open(key: string): Promise<fs.FileHandle> {
    return fs.open(join(this.root, key));
  }

  async write(key: string, content: string | fs.FileHandle): Promise<void> {
    const path = join(this.root, key);
    const draft = join(this.root, 'drafts', randomUUID());
    await fs.mkdir(dirname(draft), { recursive: true });
    await fs.mkdir(dirname(path), { recursive: true });
    await this.removeAbandonedDrafts();
    try {
      await fs.writeFile(draft, typeof content === 'string' ? content : chunksOf(content), { flush: true });
      await fs.rename(draft, path);
    } finally {
      await fs.rm(draft, { force: true });
    }
    await this.syncFoldersAbove(path);
  }

  async delete(key: string): Promise<void> {
    const path = join(this.root, key);
    await fs.rm(path, { force: true });
    await this.syncFoldersAbove(path).catch(ifMissing);
  }

  async append(log: string, line: string): Promise<void> {
    await fs.mkdir(this.root, { recursive: true });
    await withFile(fs.open(join(this.root, `${log}.jsonl`), 'a', 0o600), async (file) => {
      // One system call, so that lines from many writers never interleave.
      const { bytesWritten } = await file.write(line);
      if (bytesWritten < Buffer.byteLength(line)) {
        // Half a line would spoil the next one too.
        await file.truncate((await file.stat()).size - bytesWritten);
        throw Object.assign(new Error('The disk is full'), { code: 'ENOSPC' });
      }
      await file.datasync();
    });
  }

  async *readLog(log: string): AsyncIterable<Uint8Array> {
    const file = await this.open(`${log}.jsonl`).catch(ifMissing);
    if (file) yield* file.createReadStream();
  }

  /** A new name survives a power cut only once its folder is flushed. Windows cannot open a folder for that. */
  private async syncFoldersAbove(path: string): Promise<void> {
    if (process.platform === 'win32' || path === this.root) return;
    await withFile(fs.open(dirname(path)), (folder) => folder.sync());
    await this.syncFoldersAbove(dirname(path));
  }

  private async removeAbandonedDrafts(): Promise<void> {
    for (const key of await this.list('drafts/')) {
      const stats = await fs.stat(join(this.root, key)).catch(ifMissing);
      if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS) await this.delete(key);
    }
  }
}
