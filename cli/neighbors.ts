import { Command } from 'commander';
import type { Neighbor } from '../core/contracts.js';
import type { Model } from '../core/model.js';
import { fixed } from '../trainer/evaluation/figures.js';
import { addModelOptions, withModel, type ModelFlags } from './data-options.js';
import { integer } from './options.js';
import { oneLine, table } from './tables.js';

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
    const neighbors = await withModel(flags, (model) => neighborsOf(model, word, flags.limit));
    const rows = neighbors.map(({ word, similarity }) => [word, fixed(similarity)]);
    console.log(flags.json ? JSON.stringify({ neighbors }) : table(['word', 'similarity'], rows));
  });

async function neighborsOf(model: Model, term: string, limit: number): Promise<Neighbor[]> {
  const neighbors = await model.neighbors(term, limit);
  for (const token of model.network.read(term).tokens) {
    // Only a CNN has a vocabulary of whole words, and so an id for each.
    if ('id' in token && token.id === 0)
      console.error(`The model does not know "${oneLine(token.text)}", and goes by its spelling alone.`);
  }
  return neighbors;
}
