import { indexOfLabel } from './corpus.js';
import type { Parameters } from './parameters.js';
import type { Settings } from './recipe.js';

/** Each width gives the same share of its filters to a label, and the other labels weigh them at zero. */
export function closeOwnFilters(
  { head, layout }: Parameters,
  { ownFilters }: Settings,
  labels: string[],
): void {
  const { filters, filtersPerWidth } = layout;
  let from = 0;
  for (const [name, share] of Object.entries(ownFilters)) {
    const owner = indexOfLabel(labels, name);
    const to = Math.min(filtersPerWidth, from + Math.round(share * filtersPerWidth));
    for (let start = 0; start < head.length; start += filtersPerWidth) {
      if (Math.floor(start / filters) !== owner) head.fill(0, start + from, start + to);
    }
    from = to;
  }
}
