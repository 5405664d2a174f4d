import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { integer } from '../cli/options.js';
import { groupBy } from '../core/collections.js';
import { PACKAGE_ROOT } from '../core/shipped.js';
import { Plot, toSvg } from '../trainer/audit/svg.js';
import { dataDirOption, hardware, markdownTable, publish } from './docs.js';
import { exactness } from './speed/exactness.js';
import { interfaces, start } from './speed/interfaces.js';
import { distilbert, ig, lime, predict } from './speed/serving.js';
import { figure, openSetting, type Comparison } from './speed/setting.js';
import { scale, training } from './speed/training.js';

const DOC = 'docs/benchmarks.md';
const comparisons = { ig, lime, predict, distilbert, training };
const tables = { exactness, start, interfaces, scale };

/** A shared machine's speed drifts between our turn and the peer's, so one round may mislead. */
function middleOf(rounds: Comparison[]): Comparison & { range: string } {
  const sorted = rounds.toSorted((a, b) => a.ratio - b.ratio);
  const range = `${figure(sorted[0].ratio)} to ${figure(sorted.at(-1)!.ratio)}`;
  return { ...sorted[(sorted.length - 1) >> 1], range };
}

function plot(rows: Comparison[]): string {
  const at = { x: 'ratio', y: ({ work, peer }: Comparison) => `${work} (${peer.split(',')[0]})` };
  return toSvg({
    width: 860,
    marginLeft: 380,
    marginRight: 60,
    style: { background: 'white', color: 'black', fontSize: '12px' },
    x: { type: 'log', grid: true, label: "Our speed over the peer's" },
    y: { label: null, domain: rows.map(at.y) },
    marks: [
      Plot.ruleX([1]),
      Plot.barX(rows, { x1: 1, x2: 'ratio', y: at.y, fill: '#0072b2' }),
      Plot.text(rows, {
        ...at,
        x: ({ ratio }) => Math.max(1, ratio),
        text: ({ ratio }) => `${figure(ratio)}×`,
        textAnchor: 'start',
        dx: 5,
      }),
    ],
  });
}

await new Command('bench')
  .description('time Priorlens beside its peers. PYTHON names a Python with bench/peers/requirements.txt')
  .addArgument(
    new Argument('[parts...]', 'by default, all').choices(Object.keys({ ...comparisons, ...tables })),
  )
  .addOption(dataDirOption())
  .option('--rounds <count>', 'times to run each comparison', integer(1), 3)
  .option('--write', `put the figures in ${DOC}`)
  .action(async (parts: string[], { dataDir, rounds, write }) => {
    const wanted = <T>(all: Record<string, T>): [string, T][] =>
      Object.entries(all).filter(([name]) => parts.length === 0 || parts.includes(name));
    const setting = await openSetting(dataDir);

    const measured: Comparison[] = [];
    for (let round = 0; round < rounds; round++) {
      for (const [, compare] of wanted(comparisons)) measured.push(...(await compare(setting)));
    }
    const rows = [...groupBy(measured, ({ work }) => work).values()].map(middleOf);
    const isWhole = wanted(comparisons).length === Object.keys(comparisons).length;
    const cells = rows.map(({ work, ours, peer, ratio, range }) => [
      work,
      ours,
      peer,
      `**${figure(ratio)}×**`,
      range,
    ]);
    const table = markdownTable(['Work', 'Priorlens', 'Peer', "Our speed over the peer's", 'Range'], cells);
    if (rows.length > 0)
      await publish(DOC, 'peers', `Hardware: ${hardware()}.\n\n${table}`, write && isWhole);
    if (write && isWhole) await writeFile(join(PACKAGE_ROOT, 'docs/benchmarks.svg'), plot(rows));

    for (const [name, measure] of wanted(tables)) await publish(DOC, name, await measure(setting), write);
  })
  .parseAsync();
