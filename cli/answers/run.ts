import { readFile } from 'node:fs/promises';
import { totalmem } from 'node:os';
import chalk from 'chalk';
import { Option, type Command } from 'commander';
import { chunks } from '../../core/collections.js';
import { STANDARD_INPUT } from '../../core/data/lines.js';
import { openTable, type Row, type Table } from '../../core/data/table.js';
import { InputError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import { modelPath } from '../../core/shipped.js';
import { rulesFor, type Policy } from '../../service/moderation/policy.js';
import {
  addFileOptions,
  addModelOptions,
  CORES,
  withModel,
  type FileFlags,
  type ModelFlags,
} from '../data-options.js';
import { integer } from '../options.js';
import { printable } from '../terminal.js';
import { Answerer } from './answerer.js';
import { answer, batchSizeOf, headerOf, type Job } from './job.js';
import { checkNotInput, withOutput, type Write } from './output.js';
import { Progress } from './progress.js';

export interface AnswerFlags extends ModelFlags, FileFlags {
  file?: string;
  out?: string;
  json?: boolean;
  csv?: boolean;
  workers: number;
}

const LOOKS_LIKE_A_FILE = /^\S+\.([ct]sv|jsonl|txt|gz)$/i;
const OTHER_FORMAT =
  /\.(xls[xmb]?|ods|numbers|tsv|parquet|arrow|db|sqlite3?|xml|ya?ml|html?|pdf|docx?|gz|bz2|xz|zst|zip)$/i;
const BYTES_PER_WORKER = 2 ** 29;

/** Each holds a copy of the model, so a small container gets few however many cores it sees. */
function defaultWorkers(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(CORES, 4, Math.floor(memory / BYTES_PER_WORKER)));
}

/** The options that `predict`, `explain` and `moderate` share. */
export function addAnswerOptions(command: Command): Command {
  command
    .argument('[text]', 'one text; without it or --file, standard input is read')
    .option('-f, --file <file>', 'CSV, JSON Lines or plain lines, gzipped or not; - is standard input')
    .option('-o, --out <file>', 'write to this file in place of standard output')
    .option('--json', 'print one JSON result on each line')
    .option('--workers <n>', 'threads for a long file', integer(1, 64), defaultWorkers());
  return addFileOptions(addModelOptions(command));
}

export function csvOption(added: string): Option {
  return new Option('--csv', `print CSV: the file's columns, then ${added}`).conflicts('json');
}

/** Prints a result for one text, or for each row of a file as it is read. */
export async function answerAll(
  text: string | undefined,
  flags: AnswerFlags,
  { explain, policy }: { explain?: Job['explain']; policy?: Policy } = {},
): Promise<void> {
  const { file, out } = flags;
  if (text !== undefined && file !== undefined) throw new InputError('Give a text or --file, not both.');
  if (text && LOOKS_LIKE_A_FILE.test(text)) console.error('This is read as a text. For a file, use --file.');
  checkNotInput(out, [file, modelPath(flags.model)]);
  const output = outputOf(flags);
  if (explain && output === 'csv')
    throw new InputError('Explanations have no CSV form. Write them as .jsonl.');
  const path = text === undefined ? (file ?? STANDARD_INPUT) : undefined;

  await withModel(flags, async (model) => {
    const rules = policy && rulesFor(policy, model.manifest);
    const job: Job = { path, explain, rules, output, columns: 1, colorLevel: out ? 0 : chalk.level };
    // A wrong option shows before any input is waited for.
    if (explain) await model.explain([], explain);
    await withOutput(out, async (rawWrite) => {
      const isRawOnScreen = !out && process.stdout.isTTY && output !== 'text';
      const write: Write = isRawOnScreen ? (data) => rawWrite(printable(data)) : rawWrite;
      // Without a byte-order mark, Excel reads UTF-8 in a local code page.
      if (out && output === 'csv') await write('\ufeff');
      if (text === undefined) return answerFile(model, job, flags, write);
      const result = await answer(model, job, [{ line: 1, text, cells: [text] }]);
      await write(headerOf(model, job, ['text']) + result);
    });
  });
}

function outputOf({ json, csv, out = '' }: AnswerFlags): Job['output'] {
  const [other] = OTHER_FORMAT.exec(out) ?? [];
  if (other)
    throw new InputError(
      `--out cannot write ${other} files. Use .csv, which spreadsheets open, .jsonl or .txt.`,
    );
  if (json || csv) return json ? 'json' : 'csv';
  return /\.csv$/i.test(out) ? 'csv' : /\.(jsonl?|ndjson)$/i.test(out) ? 'json' : 'text';
}

async function answerFile(model: Model, job: Job, flags: AnswerFlags, write: Write): Promise<void> {
  const { path = STANDARD_INPUT, output } = job;
  const { textColumn, format } = flags;
  if (path === STANDARD_INPUT && process.stdin.isTTY)
    console.error('Type one text on each line. Ctrl-D ends.');
  const progress = new Progress(path);
  const table = await openTable(path, {
    textColumn,
    format,
    onBytes: progress.addBytes,
    allColumns: output === 'csv',
  });
  await write(headerOf(model, job, table.columns));

  // A heavy network or a GPU already spreads each batch over the hardware.
  const threads = model.network.cost === 'light' && model.device === 'cpu' ? flags.workers : 1;
  const bytes = await readFile(modelPath(flags.model));
  const answerer = new Answerer(model, bytes, { ...job, columns: table.columns.length }, threads);
  const showsProgress = flags.out !== undefined || !process.stdout.isTTY;
  try {
    await answerer.run(sliced(table, batchSizeOf(model, job)), (answers, rows) => {
      if (showsProgress) progress.addRows(rows);
      return write(answers);
    });
  } finally {
    progress.stop();
  }
}

async function* sliced({ batches }: Table, size: number): AsyncGenerator<Row[]> {
  for await (const rows of batches) yield* chunks(rows, size);
}
