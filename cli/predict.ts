import { Command } from 'commander';
import { addAnswerOptions, answerAll, csvOption, type AnswerFlags } from './answers/run.js';

export const command = addAnswerOptions(new Command('predict'))
  .description('score a text, or each row of a file')
  .addOption(csvOption('the scores'))
  .action((text: string | undefined, flags: AnswerFlags) => answerAll(text, flags));
