import { Command } from 'commander';
import { InputError } from '../core/errors.js';
import { Policies } from '../service/moderation/policies.js';
import { checkNotInput } from './answers/output.js';
import { addAnswerOptions, answerAll, csvOption, type AnswerFlags } from './answers/run.js';

interface Flags extends AnswerFlags {
  policies?: string;
  policy?: string;
}

async function moderate(text: string | undefined, flags: Flags): Promise<void> {
  if (flags.policy && !flags.policies)
    throw new InputError('--policy needs --policies, the file that holds it.');
  checkNotInput(flags.out, [flags.policies]);
  const policy = (await Policies.read(flags.policies)).resolve(flags.policy);
  const isModelGiven = command.getOptionValueSource('model') !== 'default';
  const model = isModelGiven ? flags.model : (policy.model ?? flags.model);
  await answerAll(text, { ...flags, model }, { policy });
}

export const command: Command = addAnswerOptions(new Command('moderate'))
  .description('allow, review or block a text, or each row of a file, and mask the words to blame')
  .option('--policies <file>', 'the YAML or JSON file of policies that serve takes')
  .option('--policy <name>', 'one of its policies (default: "default")')
  .addOption(csvOption('the decision'))
  .action(moderate);
