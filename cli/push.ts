import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Command } from 'commander';
import { uploadModel } from '../client/index.js';
import { InputError } from '../core/errors.js';
import { addAdminOptions, changeModel, type AdminFlags } from './admin.js';

async function push(
  path: string,
  { name, url, activate }: AdminFlags & { activate: boolean },
): Promise<void> {
  if (!(await stat(path)).isFile()) throw new InputError(`${path} is not a file.`);
  const file = await openAsBlob(path);
  await changeModel(url, (client) => uploadModel(client, name, file, { activate }));
}

export const command = addAdminOptions(new Command('push'))
  .description('upload a model file to a running service, and print its name and version')
  .argument('<file>', 'the model file')
  .option('--no-activate', 'store it, and keep serving the active version')
  .action(push);
