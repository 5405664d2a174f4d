import { sum } from '../../core/collections.js';
import { mean } from '../../trainer/evaluation/metrics.js';
import { markdownTable } from '../docs.js';
import type { Figures } from './figures.js';
import { PUBLISHED, TOXIC_WORDS } from './published.js';

export function censored(word: string): string {
  return word.replace(/(?<=.)[aeiou]/, '\\*');
}

/** The mean over seeds and its standard deviation. */
function spread(values: number[]): string {
  const centre = mean(values);
  if (Number.isNaN(centre)) return 'not in the set';
  const deviation = Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
  return `${centre.toFixed(3)} ± ${deviation.toFixed(3)}`;
}

/**
 * One section's figures, with the paper's own in brackets.
 * @param results for each named row, one for each seed
 */
export function table<Section extends string>(
  section: Section,
  names: readonly string[],
  results: Record<Section, Figures>[][],
): string {
  const columns = Object.keys(results[0][0][section]);
  const rows = names.map((name, row) => [
    name,
    ...columns.map((column, index) => {
      const ours = spread(results[row].map((ofSeed) => ofSeed[section][column]));
      const theirs = PUBLISHED[section]?.[name]?.[index];
      return theirs === undefined ? ours : `${ours} (${theirs})`;
    }),
  ]);
  const header = columns.map((column) => (TOXIC_WORDS.includes(column) ? censored(column) : column));
  return markdownTable(['', ...header], rows);
}
