import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Returns a function that gives a path in a folder of the test file's own, and writes any content there. */
export function scratchFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'priorlens-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name: string, content?: string | Uint8Array) => {
    if (content !== undefined) writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}
