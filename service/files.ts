import { randomUUID } from 'node:crypto';
import { fstatSync, read } from 'node:fs';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { returnableBuffer } from '../core/memory.js';

/** Writes to a temporary file that has no name, so its space comes back however the process ends. */
export async function spool(chunks: AsyncIterable<Uint8Array>): Promise<FileHandle> {
  const path = join(tmpdir(), `priorlens-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  try {
    await unlink(path);
    for await (const chunk of chunks) await file.appendFile(chunk);
    return file;
  } catch (error) {
    await file.close();
    throw error;
  }
}

/** Threads and child processes share a descriptor's position, so this reads from the start without moving it. */
export async function readWhole(fd: number): Promise<Buffer> {
  const { size } = fstatSync(fd);
  const bytes = Buffer.from(returnableBuffer(size));
  const { bytesRead } = await promisify(read)(fd, bytes, 0, size, 0);
  return bytes.subarray(0, bytesRead);
}

/** As `readWhole`, a piece at a time. */
export async function* chunksOf(file: FileHandle): AsyncGenerator<Uint8Array> {
  for (let position = 0; ;) {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(1 << 20), position });
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

export async function withFile<T>(
  opening: Promise<FileHandle>,
  use: (file: FileHandle) => Promise<T>,
): Promise<T> {
  const file = await opening;
  try {
    return await use(file);
  } finally {
    await file.close();
  }
}
