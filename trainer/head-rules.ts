import { indexOfLabel } from './corpus.js';
import type { Parameters } from './parameters.js';
import type { Settings } from './recipe.js';

const LOW_LOGIT = -7;

/** Puts the last layer back inside the settings' bounds, after a step has moved it. */
export function applyHeadRules(
  { head, layout }: Parameters,
  { ownFilters, monotone }: Settings,
  labels: string[],
): void {
  const { filters, filtersPerWidth } = layout;
  // Each width gives the same share of its filters to a label, and the other labels weigh them at zero.
  let from = 0;
  for (const [name, share] of Object.entries(ownFilters)) {
    const owner = indexOfLabel(labels, name);
    const to = Math.min(filtersPerWidth, from + Math.round(share * filtersPerWidth));
    for (let start = 0; start < head.length; start += filtersPerWidth) {
      if (Math.floor(start / filters) !== owner) head.fill(0, start + from, start + to);
    }
    from = to;
  }
  for (const name of monotone) {
    const start = indexOfLabel(labels, name) * filters;
    for (let at = start; at < start + filters; at++) head[at] = Math.max(0, head[at]);
  }
}

/** Weights that cannot go below zero can only lower a score by switching filters off, so it must start low. */
export function startMonotoneLabelsLow(
  { head, headBiases, layout }: Parameters,
  { monotone }: Settings,
  labels: string[],
): void {
  for (const name of monotone) {
    const label = indexOfLabel(labels, name);
    head.fill(0, label * layout.filters, (label + 1) * layout.filters);
    headBiases[label] = LOW_LOGIT;
  }
}
