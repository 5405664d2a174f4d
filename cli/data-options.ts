import { availableParallelism } from 'node:os';
import { Option, type Command } from 'commander';
import { readDataset, type Dataset } from '../core/data/dataset.js';
import { FORMATS, type TableOptions } from '../core/data/table.js';
import { loadModel } from '../core/load.js';
import type { Model } from '../core/model.js';
import type { DeviceChoice } from '../core/onnx/session.js';
import { commaList, deviceOption } from './options.js';

export interface ModelFlags {
  model: string;
  device: DeviceChoice;
}

export type FileFlags = Pick<TableOptions, 'textColumn' | 'format'>;

export interface DataFlags extends FileFlags {
  labels?: string[];
}

/** More cores than this gain little, as one thread reads the file. */
export const CORES = Math.min(availableParallelism(), 8);

export function addModelOptions(command: Command): Command {
  return command
    .option('-m, --model <name|file>', 'a shipped model (toxicity, sentiment) or a model file', 'toxicity')
    .addOption(deviceOption());
}

export function addFileOptions(command: Command): Command {
  return command
    .option('--text-column <name>', 'the column that holds the text (default: text, comment, body...)')
    .addOption(new Option('--format <format>', "the file's format (default: detected)").choices(FORMATS));
}

export function addDataOptions(command: Command): Command {
  return addFileOptions(command).option(
    '--labels <a,b>',
    'the label columns, each as column, column=score or column:value=score (default: detected)',
    commaList,
  );
}

export async function withModel<T>(
  { model, device }: ModelFlags,
  use: (model: Model) => Promise<T>,
): Promise<T> {
  const loaded = await loadModel(model, { device, threads: CORES });
  try {
    return await use(loaded);
  } finally {
    await loaded.release();
  }
}

/** Reads a labelled file under the names of a model's scores. */
export function readDataFor({ manifest }: Model, path: string, flags: DataFlags = {}): Promise<Dataset> {
  const { textColumn, format, labels } = flags;
  return readDataset(path, { textColumn, format, labels, known: manifest.labels, knownHead: manifest.head });
}
