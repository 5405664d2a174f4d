import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { integer } from '../../cli/options.js';
import { readTerms } from '../../core/data/terms.js';
import { PACKAGE_ROOT } from '../../core/shipped.js';
import { dataDirOption, publish } from '../docs.js';
import { readTestSet } from './figures.js';
import { identitySections } from './identity.js';
import { lambdaSections } from './lambda.js';
import { Runs } from './runs.js';
import { scarceData } from './scarce.js';
import type { Sections, Study } from './study.js';

const DOC = 'docs/paper.md';

const {
  dataDir,
  models,
  seeds: seedCount,
  threads,
  write,
} = new Command('paper')
  .description("rebuild the paper's tables")
  .addOption(dataDirOption())
  .option('--models <folder>', 'keeps the trained models, so that a run can go on later', '.cache/paper')
  .option('--seeds <count>', 'runs of each method', integer(2), 3)
  .option('--threads <count>', 'threads for training', integer(1))
  .option('--write', `put the figures in ${DOC}`)
  .parse()
  .opts();

const runs = new Runs(dataDir, models, threads);
const seeds = Array.from({ length: seedCount }, (_, index) => index + 1);
const [identityTerms, toxicTerms] = await Promise.all([runs.identityTerms, runs.toxicTerms].map(readTerms));
const [test, dev, templates] = await Promise.all(
  ['wikipedia-test', 'wikipedia-dev', 'identity-templates-test'].map((name) => readTestSet(dataDir, name)),
);
const study: Study = { runs, seeds, identityTerms, toxicTerms, test, dev, templates };

async function publishAll(sections: Sections): Promise<void> {
  for (const [name, markdown] of Object.entries(sections)) await publish(DOC, name, markdown, write);
}

const scarce = await scarceData(study);
await publishAll(scarce.sections);
if (write) await writeFile(join(PACKAGE_ROOT, 'docs/scarce-data.svg'), scarce.svg);
await publishAll(await identitySections(study));
await publishAll(await lambdaSections(study));
