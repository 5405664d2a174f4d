import { Command, InvalidArgumentError } from 'commander';
import { InputError } from '../core/errors.js';
import { METHODS, type Method } from '../core/explainers/index.js';
import type { ExplainOptions } from '../core/model.js';
import { addAnswerOptions, answerAll, type AnswerFlags } from './answers/run.js';
import { commaList, decimal, integer } from './options.js';

interface Flags extends AnswerFlags {
  method?: Method[];
  label?: string;
  steps?: number;
  samples?: number;
  seed?: number;
  positions?: boolean;
  threshold?: number;
}

const METHOD_FLAGS = {
  ig: ['steps'],
  lime: ['samples', 'seed', 'positions'],
  counterfactual: ['threshold'],
} as const;

export const command = addAnswerOptions(new Command('explain'))
  .description('show which words cause the score of a text, or of each row of a file')
  .option('--method <a,b>', `one or more of ${METHODS.join(', ')} (default: ig)`, methodList)
  .option('--label <score>', "the score to explain (default: the model's first, or its highest class)")
  .option('--steps <n>', 'ig: steps on the path, for a model whose IG is not exact', integer(1))
  .option('--samples <n>', 'lime: variants of the text to score', integer(1))
  .option('--seed <n>', 'lime: seed of the samples', integer(0))
  .option('--positions', 'lime: a weight for each position, not for each distinct word')
  .option(
    '--threshold <score>',
    "counterfactual: the score to cross (default: the label's threshold)",
    decimal(0, 1),
  )
  .action((text: string | undefined, flags: Flags) =>
    answerAll(text, flags, { explain: explainOptions(flags) }),
  );

function methodList(value: string, earlier: Method[] = []): Method[] {
  const methods = commaList(value.toLowerCase()) as Method[];
  if (methods.every((method) => METHODS.includes(method))) return [...earlier, ...methods];
  throw new InvalidArgumentError(`The methods are ${METHODS.join(', ')}.`);
}

function explainOptions(flags: Flags): ExplainOptions {
  const { method: methods = ['ig'], label } = flags;
  const options: ExplainOptions = { methods, label };
  for (const [method, names] of Object.entries(METHOD_FLAGS)) {
    const given = names.filter((name) => flags[name] !== undefined);
    if (given.length === 0) continue;
    if (!methods.includes(method as Method)) throw new InputError(`--${given[0]} needs --method ${method}.`);
    Object.assign(options, { [method]: Object.fromEntries(given.map((name) => [name, flags[name]])) });
  }
  return options;
}
