import { statSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { finished } from 'node:stream/promises';
import { InputError } from '../../core/errors.js';

export type Write = (text: string) => Promise<void>;

/** Refuses to write a result over a file that the command reads. */
export function checkNotInput(out: string | undefined, inputs: (string | undefined)[]): void {
  const identityOf = (path?: string): string | undefined => {
    const stats = path ? statSync(path, { throwIfNoEntry: false, bigint: true }) : undefined;
    return stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  };
  const target = identityOf(out);
  if (target && inputs.some((input) => identityOf(input) === target)) {
    throw new InputError(`${out} is also an input. Write the result to another file.`);
  }
}

/** Gives `fill` standard output, or a file that replaces `path` only once it is whole. */
export async function withOutput(
  path: string | undefined,
  fill: (write: Write) => Promise<void>,
): Promise<void> {
  if (path === undefined) return toStandardOutput(fill);
  const isDevice = statSync(path, { throwIfNoEntry: false })?.isFile() === false;
  const partial = isDevice ? path : `${path}.${process.pid}.partial`;
  const handle = await open(partial, 'w').catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`Cannot write ${path}: ${error.message.split(',')[0]}`);
  });
  const stream = handle.createWriteStream();
  try {
    await Promise.all([finished(stream), fill(writerOf(stream)).then(() => stream.end())]);
    if (!isDevice) await rename(partial, path);
  } catch (error) {
    await new Promise((resolve) => stream.close(resolve));
    if (!isDevice) await rm(partial, { force: true });
    throw error;
  }
}

/** When a reader such as `head` leaves, `fill` unwinds and the command ends quietly. */
async function toStandardOutput(fill: (write: Write) => Promise<void>): Promise<void> {
  await fill(writerOf(process.stdout)).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

/** Waits for each write, so that a slow reader holds the input back. */
function writerOf(stream: NodeJS.WritableStream): Write {
  return (text) =>
    new Promise((resolve, reject) => stream.write(text, (error) => (error ? reject(error) : resolve())));
}
