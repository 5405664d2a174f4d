import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Command, Option } from 'commander';
import { createClient, uploadModel } from '../client/index.js';
import { InputError, messageOf } from '../core/errors.js';
import { printable } from './terminal.js';

interface Options {
  name: string;
  url: string;
  activate: boolean;
}

async function push(path: string, { name, url, activate }: Options): Promise<void> {
  const token = process.env.PRIORLENS_ADMIN_TOKEN;
  if (!token) throw new InputError("Set PRIORLENS_ADMIN_TOKEN to the service's admin token.");
  if (!/^https?:\/\//.test(url)) throw new InputError('--url must start with http:// or https://.');
  if (!(await stat(path)).isFile()) throw new InputError(`${path} is not a file.`);

  const client = createClient({ baseUrl: url, token });
  const { data, error, response } = await uploadModel(client, name, await openAsBlob(path), {
    activate,
  }).catch((failure: Error) => {
    throw new InputError(`The upload to ${url} failed: ${messageOf(failure.cause ?? failure)}`);
  });
  if (!data)
    throw new InputError(error?.detail ?? `${url} answered ${response.status} ${response.statusText}.`);
  console.log(printable(`${data.name} ${data.version}`));
}

export const command = new Command('push')
  .description('upload a model file to a running service, and print its name and version')
  .argument('<file>', 'the model file')
  .requiredOption('--name <name>', 'the name to serve it under')
  .addOption(new Option('--url <url>', 'the service').default('http://127.0.0.1:8080').env('PRIORLENS_URL'))
  .option('--no-activate', 'store it, and keep serving the active version')
  .addHelpText('after', '\nThe admin token comes from PRIORLENS_ADMIN_TOKEN.')
  .action(push);
