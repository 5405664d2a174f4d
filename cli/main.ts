#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { InputError } from '../core/errors.js';
import { tuneHeap } from './heap.js';
import { printable } from './terminal.js';

const COMMANDS = [
  'serve',
  'predict',
  'explain',
  'moderate',
  'neighbors',
  'train',
  'label',
  'evaluate',
  'audit',
  'pack',
  'push',
  'rollback',
];

tuneHeap();

const { version, description } = createRequire(import.meta.url)('priorlens/package.json');
const program = new Command('priorlens').description(description).version(version);

// Only the named command is loaded, so none pays for another's dependencies.
for (const name of COMMANDS.includes(process.argv[2]) ? [process.argv[2]] : COMMANDS) {
  const { command } = (await import(`./${name}.js`)) as { command: Command };
  program.addCommand(command);
}

// A reader such as `head` may leave early. Exiting here would abort a process with a busy worker.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  const isSystemError = error instanceof Error && 'syscall' in error;
  if (!(error instanceof InputError) && !isSystemError) throw error;
  console.error(`error: ${printable(error.message)}`);
  process.exitCode = 1;
}
