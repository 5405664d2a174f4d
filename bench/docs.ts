import { readFile, writeFile } from 'node:fs/promises';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { Option } from 'commander';
import { PACKAGE_ROOT } from '../core/shipped.js';

export function dataDirOption(): Option {
  return new Option('--data-dir <folder>', 'the public data, as models/README.md lays it out')
    .env('PRIORLENS_DATA_DIR')
    .makeOptionMandatory();
}

export function markdownTable(header: string[], rows: (string | number)[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function hardware(): string {
  return `${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`;
}

/** Prints a section, and with `write` also puts it between `<!-- name -->` and `<!-- /name -->` in a doc. */
export async function publish(doc: string, name: string, markdown: string, write = false): Promise<void> {
  console.log(`\n## ${name}\n\n${markdown}`);
  if (!write) return;
  const path = join(PACKAGE_ROOT, doc);
  const section = new RegExp(`<!-- ${name} -->.*<!-- /${name} -->`, 's');
  const text = await readFile(path, 'utf8');
  if (!section.test(text)) throw new Error(`${doc} has no section marked "${name}".`);
  await writeFile(
    path,
    text.replace(section, () => `<!-- ${name} -->\n${markdown}\n<!-- /${name} -->`),
  );
}
