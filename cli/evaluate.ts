import { Command, Option } from 'commander';
import { readTerms } from '../core/data/terms.js';
import { InputError } from '../core/errors.js';
import type { Model } from '../core/model.js';
import { evaluate, suggestPolicy } from '../trainer/evaluation/index.js';
import { evaluateExplanations } from '../trainer/faithfulness/index.js';
import {
  addDataOptions,
  addModelOptions,
  readDataFor,
  withModel,
  type DataFlags,
  type ModelFlags,
} from './data-options.js';
import { decimal, integer } from './options.js';
import { evaluationText, explanationsText, policyEvidenceText } from './reports/evaluation.js';
import { oneLine, sections } from './tables.js';

interface Flags extends ModelFlags, DataFlags {
  data: string;
  terms?: string;
  threshold?: number;
  json?: boolean;
  explanations?: boolean;
  label?: string;
  limit?: number;
  suggestPolicy?: boolean;
  precision?: number;
  recall?: number;
}

export const command = addDataOptions(addModelOptions(new Command('evaluate')))
  .description("measure a model's accuracy, calibration and fairness on a labelled file")
  .requiredOption('--data <file>', 'CSV or JSON Lines, gzipped or not; - is standard input')
  .option('--terms <file>', 'identity terms, one on each line (default: a built-in list)')
  .option('--threshold <score>', "for every label (default: the model's own)", decimal(0, 1))
  .option('--json', 'print JSON')
  .option('--explanations', "also measure each explanation method's faithfulness")
  .option('--label <score>', 'for explanations: the score to explain')
  .option('--limit <n>', 'for explanations: the most rows to explain', integer(1))
  .addOption(
    new Option('--suggest-policy', 'print moderation thresholds in place of metrics').conflicts([
      'terms',
      'threshold',
      'explanations',
    ]),
  )
  .option('--precision <share>', 'for the policy: blocks that must be right (default: 0.9)', decimal(0, 1))
  .option(
    '--recall <share>',
    'for the policy: harm that must be reviewed or blocked (default: 0.9)',
    decimal(0, 1),
  )
  .action((flags: Flags) => {
    if (!flags.suggestPolicy && (flags.precision ?? flags.recall) !== undefined) {
      throw new InputError('--precision and --recall need --suggest-policy.');
    }
    if (!flags.explanations && (flags.label ?? flags.limit) !== undefined) {
      throw new InputError('--label and --limit need --explanations.');
    }
    return withModel(flags, (model) => (flags.suggestPolicy ? printPolicy : printEvaluation)(model, flags));
  });

async function printEvaluation(model: Model, flags: Flags): Promise<void> {
  const terms = flags.terms === undefined ? undefined : await readTerms(flags.terms);
  const dataset = await readDataFor(model, flags.data, flags);
  const evaluation = await evaluate(model, dataset, { terms, threshold: flags.threshold });
  const explanations = flags.explanations && (await evaluateExplanations(model, dataset, flags));
  if (flags.json) console.log(JSON.stringify({ ...evaluation, explanations }));
  else console.log(sections([evaluationText(evaluation), explanations && explanationsText(explanations)]));
  warnIfReversed(evaluation.reversed);
}

/** Standard output holds the policy alone, so that it can be saved as it is. */
async function printPolicy(model: Model, flags: Flags): Promise<void> {
  const suggestion = await suggestPolicy(model, await readDataFor(model, flags.data, flags), flags);
  console.error(policyEvidenceText(suggestion));
  console.log(JSON.stringify(suggestion.policy, undefined, flags.json ? 0 : 2));
  warnIfReversed(suggestion.reversed);
}

function warnIfReversed(labels: string[]): void {
  for (const label of labels.map(oneLine)) {
    const cause = `The labels for ${label} look reversed: the positive rows score lower than the negative ones.`;
    console.error(`\n${cause} If a column's 0 means ${label}, use --labels COLUMN:0=${label}`);
  }
}
