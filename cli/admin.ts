import { Option, type Command } from 'commander';
import { createClient, type Schemas } from '../client/index.js';
import { InputError, messageOf } from '../core/errors.js';
import { printable } from './terminal.js';

export interface AdminFlags {
  name: string;
  url: string;
}

interface Answer {
  data?: Schemas['ModelRef'];
  error?: Schemas['Problem'];
  response: Response;
}

export function addAdminOptions(command: Command): Command {
  return command
    .requiredOption('--name <name>', 'the name that the model is served under')
    .addOption(new Option('--url <url>', 'the service').default('http://127.0.0.1:8080').env('PRIORLENS_URL'))
    .addHelpText('after', '\nThe admin token comes from PRIORLENS_ADMIN_TOKEN.');
}

/** Changes a model of a running service, and prints its name and version. */
export async function changeModel(
  url: string,
  call: (client: ReturnType<typeof createClient>) => Promise<Answer>,
): Promise<void> {
  const token = process.env.PRIORLENS_ADMIN_TOKEN;
  if (!token) throw new InputError("Set PRIORLENS_ADMIN_TOKEN to the service's admin token.");
  if (!/^https?:\/\//.test(url)) throw new InputError('--url must start with http:// or https://.');
  const { data, error, response } = await call(createClient({ baseUrl: url, token })).catch(
    (failure: Error) => {
      throw new InputError(`The request to ${url} failed: ${messageOf(failure.cause ?? failure)}`);
    },
  );
  if (!data)
    throw new InputError(error?.detail ?? `${url} answered ${response.status} ${response.statusText}.`);
  console.log(printable(`${data.name} ${data.version}`));
}
