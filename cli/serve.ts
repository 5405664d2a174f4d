import { availableParallelism } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../core/errors.js';
import { modelPath, SHIPPED_MODELS } from '../core/shipped.js';
import type { ServiceConfig } from '../service/config.js';
import { commaList, deviceOption, integer } from './options.js';

/** One thread answers HTTP, and past this many workers it is the bottleneck. */
const MOST_USEFUL_WORKERS = 4;
/** A container sees all the cores of its host, whatever its share of them. */
const DEFAULT_MOST_THREADS = 8;
const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

type Options = Omit<ServiceConfig, 'models' | 'apiKeys' | 'adminToken'> & { model?: Record<string, string> };

/** An option that `PRIORLENS_<NAME>` sets too. */
function option(flags: string, description: string): Option {
  const made = new Option(flags, description);
  return made.env(`PRIORLENS_${made.name().toUpperCase().replaceAll('-', '_')}`);
}

function namedFiles(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const pairs = commaList(value).map((pair) => {
    const [, name, file] = /^([a-z0-9][a-z0-9_.-]{0,63})=(.+)$/.exec(pair) ?? [];
    if (!name)
      throw new InvalidArgumentError('Expected NAME=FILE, with a name of a-z, 0-9, "_", "." and "-".');
    return [name, modelPath(file)];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

/** Commander would take any value of a flag's variable, even `false`, as on. */
function onOrOff(value: string): boolean {
  if (/^(1|true|yes|on)$/i.test(value)) return true;
  if (/^(0|false|no|off|)$/i.test(value)) return false;
  throw new InvalidArgumentError('Expected true or false.');
}

/** Node takes an empty host, as from a variable left blank, to mean every interface. */
function filled(value: string): string {
  if (value.trim()) return value;
  throw new InvalidArgumentError('Expected a value.');
}

async function serve({ model, ...options }: Options): Promise<void> {
  const { PRIORLENS_API_KEYS: keys = '', PRIORLENS_ADMIN_TOKEN: token } = process.env;
  const apiKeys = commaList(keys);
  if (keys && apiKeys.length === 0) throw new InputError('PRIORLENS_API_KEYS is set, but holds no key.');
  const models = { ...Object.fromEntries(SHIPPED_MODELS.map((name) => [name, modelPath(name)])), ...model };

  const { startService } = await import('../service/index.js');
  const config = { ...options, models, apiKeys, adminToken: token?.trim() || undefined };
  const service = await startService(config).catch((error: NodeJS.ErrnoException) => {
    if (error.syscall !== 'listen' && error.syscall !== 'getaddrinfo') throw error;
    const cause = error.code === 'EADDRINUSE' ? 'another program is using it' : error.message;
    throw new InputError(
      `Cannot listen on port ${options.port} of ${options.host}: ${cause}. Change --port or --host.`,
    );
  });
  if (process.stderr.isTTY) console.error(`Priorlens is at ${service.url}`);

  // The listeners stay, because npm passes on a signal that the terminal has already sent here.
  await new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  await service.close();
  process.exit(0);
}

const cores = availableParallelism();

export const command = new Command('serve')
  .description('serve the models over HTTP')
  .addHelpText('after', '\nPRIORLENS_API_KEYS (a,b,...) and PRIORLENS_ADMIN_TOKEN are variables only.')
  .action(serve);

for (const each of [
  option('--port <port>', 'the port; 0 takes a free one').argParser(integer(0, 65535)).default(8080),
  option('--host <host>', 'the address to listen on').argParser(filled).default('127.0.0.1'),
  option('--store <location>', 'where uploads are kept: a folder, or s3://bucket/prefix')
    .argParser(filled)
    .default('priorlens-store'),
  option('--model <name=file>', 'serve this file too; repeat for more').argParser(namedFiles),
  option('--policies <file>', 'named moderation policies, in YAML or JSON'),
  option('--workers <count>', 'worker threads')
    .argParser(integer(1, 256))
    .default(Math.min(cores, MOST_USEFUL_WORKERS)),
  option('--threads <count>', 'threads for transformer models')
    .argParser(integer(1, 256))
    .default(Math.min(cores, DEFAULT_MOST_THREADS)),
  deviceOption(),
  option('--queue <count>', 'requests that may wait before a 429').argParser(integer(1)).default(1024),
  option(
    '--trial-seconds <seconds>',
    'time allowed for trying an upload (default: 30, and 1 for each 10 MB)',
  ).argParser(integer(1, 3600)),
  option('--trial-memory <mb>', 'memory allowed for it (default: 1024 and 10 times the file)').argParser(
    integer(1),
  ),
  option('--log-level <level>', 'the least level to log').choices(LOG_LEVELS).default('info'),
  option('--feedback [on]', "save scores sent to Perspective's suggestscore")
    .argParser(onOrOff)
    .default(false),
  option('--openai-categories <a,b>', 'turn on /v1/moderations for these categories')
    .argParser(commaList)
    .default([]),
  option('--compat-model <name>', 'the model behind the Perspective and OpenAI routes').default('toxicity'),
]) {
  command.addOption(each);
}
