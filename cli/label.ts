import { availableParallelism } from 'node:os';
import { Command } from 'commander';
import { loadModel, type LoadOptions } from '../core/index.js';
import { readUnlabelled } from '../trainer/corpus.js';
import { labelWithTeacher, type TeachingOptions } from '../trainer/teacher.js';
import { deviceOption, integer } from './options.js';

interface Flags extends TeachingOptions, LoadOptions {
  model: string;
  file: string;
  textColumn?: string;
}

export const command = new Command('label')
  .description('print texts with soft labels from a stronger model, as JSON Lines that train reads')
  .requiredOption('--model <name|file>', 'the teacher, such as a packed transformer')
  .requiredOption('--file <file>', 'the texts')
  .option('--text-column <name>', 'the column that holds the text')
  .option('--sentences', 'label sentences in place of whole texts')
  .option('--max-length <characters>', 'skip longer texts, which cost the most', integer(1))
  .option('--limit <count>', 'label only this many, chosen by the seed', integer(1))
  .option('--seed <number>', 'the seed of that choice (default: 1)', integer(0, 2 ** 31 - 1))
  .addOption(deviceOption())
  .option('--threads <count>', "threads for the teacher's graph", integer(1, 256), availableParallelism())
  .action(async (flags: Flags) => {
    const texts = (await readUnlabelled(flags.file, flags)).map(({ text }) => text);
    const teacher = await loadModel(flags.model, flags);
    const { labels } = teacher.manifest;
    let done = 0;
    for await (const rows of labelWithTeacher(teacher, texts, flags)) {
      const lines = rows.map(({ text, scores }) => {
        const cells = labels.map((label, index) => [label, scores[index]]);
        return JSON.stringify({ text, ...Object.fromEntries(cells) });
      });
      console.log(lines.join('\n'));
      done += rows.length;
      if (process.stderr.isTTY) process.stderr.write(`\r${done} labelled`);
    }
    if (process.stderr.isTTY) process.stderr.write('\n');
  });
