import { withModel } from '../../cli/data-options.js';
import type { Model } from '../../core/index.js';
import type { TestSet } from './figures.js';
import type { Runs } from './runs.js';

/** What every experiment works with. */
export interface Study {
  runs: Runs;
  seeds: number[];
  identityTerms: string[];
  toxicTerms: string[];
  test: TestSet;
  dev: TestSet;
  templates: TestSet;
}

/** Markdown, by the name of its section in the doc. */
export type Sections = Record<string, string>;

export async function measure<T>(file: Promise<string>, use: (model: Model) => Promise<T>): Promise<T> {
  return withModel({ model: await file, device: 'cpu' }, use);
}

/** Each row's results, one for each seed. */
export async function overSeeds<Row, T>(
  { seeds }: Study,
  rows: readonly Row[],
  fileOf: (row: Row, seed: number) => Promise<string>,
  use: (model: Model) => Promise<T>,
): Promise<T[][]> {
  const results = rows.map((): T[] => []);
  for (const seed of seeds) {
    for (const [index, row] of rows.entries()) results[index].push(await measure(fileOf(row, seed), use));
  }
  return results;
}
