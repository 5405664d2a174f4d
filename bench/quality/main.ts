import { Argument, Command } from 'commander';
import { loadModel } from '../../core/index.js';
import { dataDirOption, markdownTable, publish } from '../docs.js';
import { Measuring } from './measure.js';
import { sentimentSections } from './sentiment.js';
import { serviceFigures } from './service.js';
import { toxicitySections } from './toxicity.js';

async function data({ model }: Measuring): Promise<string> {
  const rows = model.manifest.card.data!.map(({ file, rows, credit }) => [
    `\`${file}\``,
    rows.toLocaleString('en'),
    credit ?? '',
  ]);
  return `Version \`${model.version}\`.\n\n${markdownTable(['File', 'Rows used', 'Credit and licence'], rows)}`;
}

const cards = {
  toxicity: { data, ...toxicitySections, service: serviceFigures },
  sentiment: { data, ...sentimentSections },
};

await new Command('cards')
  .description("measure the shipped models' quality")
  .addArgument(new Argument('[models...]', 'by default, both').choices(Object.keys(cards)))
  .addOption(dataDirOption())
  .option('--write', 'put the figures in the cards')
  .action(async (names: string[], { dataDir, write }) => {
    for (const [name, sections] of Object.entries(cards)) {
      if (names.length > 0 && !names.includes(name)) continue;
      const model = await loadModel(name, { device: 'cpu' });
      for (const [section, measure] of Object.entries(sections)) {
        await publish(`models/${name}.md`, section, await measure(new Measuring(model, dataDir)), write);
      }
      await model.release();
    }
  })
  .parseAsync();
