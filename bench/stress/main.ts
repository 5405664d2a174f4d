import { Argument, Command } from 'commander';
import { integer } from '../../cli/options.js';
import { KILLABLE_WORKERS, startServer } from '../../test/support/server.js';
import * as faults from './faults.js';
import * as load from './load.js';
import type { Scenario } from './scenario.js';

const scenarios: Record<string, Scenario> = { ...load, ...faults };

function check(claim: string, holds: boolean, figures: unknown): void {
  console.log(`  ${holds ? 'ok  ' : 'FAIL'} ${claim}: ${figures}`);
  if (!holds) process.exitCode = 1;
}

await new Command('stress')
  .description('stress the built service and the shipped models, with a new server for each scenario')
  .addArgument(new Argument('[scenarios...]', 'by default, all').choices(Object.keys(scenarios)))
  .option('--seconds <count>', 'how long the mixed load lasts', integer(8, 3600), 600)
  .option('--workers <count>', "the server's workers", '2')
  .action(async (names: string[], { seconds, workers }) => {
    for (const name of names.length > 0 ? names : Object.keys(scenarios)) {
      console.log(name);
      const server = await startServer({
        models: 'shipped',
        args: ['--workers', workers],
        node: KILLABLE_WORKERS,
        quiet: true,
      });
      server.child.stderr.pipe(process.stderr);
      try {
        await scenarios[name]({ server, seconds, check });
      } finally {
        const code = await server.stop('SIGTERM');
        check('the server stops cleanly', code === 0, `code ${code}`);
      }
    }
  })
  .parseAsync();
