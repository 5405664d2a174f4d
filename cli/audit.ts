import { basename } from 'node:path';
import { Command } from 'commander';
import { readDataset } from '../core/data/dataset.js';
import { rowError } from '../core/data/lines.js';
import { readTerms } from '../core/data/terms.js';
import { InputError } from '../core/errors.js';
import type { Model } from '../core/model.js';
import { modelPath } from '../core/shipped.js';
import { labelToAudit } from '../trainer/audit/audit.js';
import { audit, auditReport, suspectsFile, type NamedAudit, type Template } from '../trainer/audit/index.js';
import { SLOT } from '../trainer/audit/templates.js';
import { fixed } from '../trainer/evaluation/figures.js';
import { checkNotInput, withOutput } from './answers/output.js';
import {
  addDataOptions,
  addModelOptions,
  readDataFor,
  withModel,
  type DataFlags,
  type ModelFlags,
} from './data-options.js';
import { decimal } from './options.js';
import { auditText } from './reports/audit.js';

interface Flags extends ModelFlags, DataFlags {
  compare?: string;
  label?: string;
  threshold?: number;
  terms?: string;
  templates?: string;
  data?: string;
  suspects?: string;
  html?: string;
  json?: boolean;
  maxFped?: number;
  maxFned?: number;
  maxGap?: number;
}

const OVER_LIMIT = 2;

export const command = addDataOptions(addModelOptions(new Command('audit')))
  .description('find the words that a model treats unfairly; needs no data')
  .option('--compare <name|file>', 'a second model to show beside it')
  .option('--label <score>', 'the score to audit (default: toxic, positive, or the first)')
  .option('--threshold <score>', "in place of the model's own", decimal(0, 1))
  .option('--terms <file>', 'terms to compare, one on each line (default: built-in identity terms)')
  .option('--templates <file>', `labelled sentences that hold ${SLOT} (default: built in)`)
  .option('--data <file>', 'labelled rows in which to find suspect words')
  .option('--suspects <file>', 'write the suspect words as a list for train --neutral')
  .option('--html <file>', 'write a report with plots')
  .option('--json', 'print JSON')
  .option('--max-fped <limit>', `exit with status ${OVER_LIMIT} above this FPED`, decimal(0))
  .option('--max-fned <limit>', 'the same for FNED', decimal(0))
  .option('--max-gap <limit>', "the same for a sentiment model's gaps between groups", decimal(0))
  .action(async (flags: Flags) => {
    const { html, suspects } = flags;
    if (suspects && !flags.data)
      throw new InputError('--suspects needs --data, the rows in which to find them.');
    const inputs = [
      flags.data,
      flags.terms,
      flags.templates,
      modelPath(flags.model),
      flags.compare && modelPath(flags.compare),
    ];
    for (const out of [html, suspects]) checkNotInput(out, inputs);

    const [first, second] = await withModel(flags, (model) => auditAll(model, flags));
    if (html) await withOutput(html, async (write) => write(await auditReport(first, second)));
    if (suspects) await withOutput(suspects, (write) => write(suspectsFile(first.suspects!)));
    console.log(
      flags.json
        ? JSON.stringify({ ...first, compared: second })
        : auditText(second ? [first, second] : [first]),
    );
    if (suspects && !first.suspects!.words.some(({ recommended }) => recommended)) {
      const fix = 'Audit more rows, or remove the "#" before the words that you choose.';
      console.error(`${suspects} is not ready for train --neutral, as no word is recommended. ${fix}`);
    }
    checkLimits(first, flags);
  });

/** Each file is read once, so that both models meet the same rows. */
async function auditAll(model: Model, flags: Flags): Promise<NamedAudit[]> {
  const label = labelToAudit(model.manifest, flags.label);
  const options = {
    label,
    threshold: flags.threshold,
    terms: flags.terms === undefined ? undefined : await readTerms(flags.terms),
    templates: flags.templates === undefined ? undefined : await readTemplates(flags.templates, label),
    data: flags.data === undefined ? undefined : await readDataFor(model, flags.data, flags),
  };
  const first = await audit(model, options);
  if (flags.compare === undefined) return [{ model: basename(flags.model), ...first }];
  const second = await withModel({ ...flags, model: flags.compare }, (other) => audit(other, options));
  const paths = [flags.model, flags.compare];
  const names = basename(paths[0]) === basename(paths[1]) ? paths : paths.map((path) => basename(path));
  return [first, second].map((result, index) => ({ model: names[index], ...result }));
}

async function readTemplates(path: string, label: string): Promise<Template[]> {
  const { labels, examples } = await readDataset(path, { known: [label], knownHead: 'sigmoid' });
  const column = labels.length === 1 ? 0 : labels.indexOf(label);
  if (column < 0) throw new InputError(`${path} has no column of labels for "${label}".`, 'templates');
  return examples.map(({ text, targets, line }) => {
    const template = { text: text.replace(/\{+\s*term\s*\}+/gi, SLOT), target: targets[column] };
    if (template.text.includes(SLOT) && !Number.isNaN(template.target)) return template;
    throw rowError(path, line, `a template needs ${SLOT} in its text, and a label.`);
  });
}

/** A limit with nothing to measure fails too, so that a CI job never passes on an empty check. */
function checkLimits(result: NamedAudit, flags: Flags): void {
  const gaps = result.comparisons?.map(({ gap }) => gap);
  const limits: [string, number | undefined, number | undefined][] = [
    ['FPED', flags.maxFped, Number.isNaN(result.falsePositiveRate) ? undefined : result.fped],
    ['FNED', flags.maxFned, Number.isNaN(result.falseNegativeRate) ? undefined : result.fned],
    ['The gap between groups', flags.maxGap, gaps && Math.max(...gaps)],
  ];
  for (const [name, limit, value] of limits) {
    if (limit === undefined || (value !== undefined && value <= limit)) continue;
    console.error(
      value === undefined
        ? `${name} has a limit, but this audit does not measure it.`
        : `${name} is ${fixed(value)}, above the limit of ${limit}.`,
    );
    process.exitCode = OVER_LIMIT;
  }
}
