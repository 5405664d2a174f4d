import { InputError } from '../../../core/errors.js';
import type { Prediction } from '../../../core/results.js';

/** The SDK's types want every one of these in each map. */
const CATEGORIES = `harassment harassment/threatening hate hate/threatening illicit illicit/violent self-harm
  self-harm/instructions self-harm/intent sexual sexual/minors violence violence/graphic`.split(/\s+/);

/** A category needs any of its labels, or all of them. `violence` is absent: it covers far more than threats. */
export const ASSESSED = new Map([
  ['harassment', { labels: ['toxic', 'insult', 'threat'], combine: Math.max }],
  ['harassment/threatening', { labels: ['threat'], combine: Math.max }],
  ['hate', { labels: ['identity_hate'], combine: Math.max }],
  ['hate/threatening', { labels: ['identity_hate', 'threat'], combine: Math.min }],
]);

export const ASSESSED_NAMES = [...ASSESSED.keys()].join(', ');

export function checkCategories(relied: string[]): void {
  const others = relied.filter((category) => !ASSESSED.has(category));
  if (others.length > 0) {
    const cause = `Priorlens does not assess ${others.join(', ')}, and a zero there would read as safe.`;
    throw new InputError(`--openai-categories: ${cause} It assesses ${ASSESSED_NAMES}.`);
  }
}

export function resultOf({ scores, labels, language }: Prediction, relied: string[]): object {
  const categories: Record<string, boolean> = {};
  const category_scores: Record<string, number> = {};
  const category_applied_input_types: Record<string, string[]> = {};
  for (const category of CATEGORIES) {
    const rule = relied.includes(category) ? ASSESSED.get(category) : undefined;
    const over = (value: (label: string) => number): number => rule?.combine(...rule.labels.map(value)) ?? 0;
    categories[category] = over((label) => Number(labels.includes(label))) === 1;
    category_scores[category] = over((label) => scores[label]);
    category_applied_input_types[category] = rule && language.supported ? ['text'] : [];
  }
  // Callers publish whatever is not flagged, so a text that the model cannot read must be.
  const flagged = !language.supported || Object.values(categories).includes(true);
  return { flagged, categories, category_scores, category_applied_input_types, language };
}
