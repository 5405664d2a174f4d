import { Command } from 'commander';
import { fixed } from '../trainer/evaluation/figures.js';
import { addModelOptions, withModel, type ModelFlags } from './data-options.js';
import { integer } from './options.js';
import { table } from './tables.js';

interface Flags extends ModelFlags {
  limit: number;
  json?: boolean;
}

export const command = addModelOptions(new Command('neighbors'))
  .description("list the words nearest to a word in a model's embedding space")
  .argument('<word>')
  .option('--limit <n>', 'how many', integer(1, 1000), 10)
  .option('--json', 'print JSON')
  .action(async (word: string, flags: Flags) => {
    const neighbors = await withModel(flags, (model) => model.neighbors(word, flags.limit));
    const rows = neighbors.map(({ word, similarity }) => [word, fixed(similarity)]);
    console.log(flags.json ? JSON.stringify({ neighbors }) : table(['word', 'similarity'], rows));
  });
