import { Command, Option } from 'commander';
import { addAnswerOptions, answerAll, type AnswerFlags } from './answers/run.js';

export const command = addAnswerOptions(new Command('predict'))
  .description('score a text, or each row of a file')
  .addOption(new Option('--csv', "print CSV: the file's columns, then the scores").conflicts('json'))
  .action((text: string | undefined, flags: AnswerFlags) => answerAll(text, flags));
