import { indexOfLabel } from './corpus.js';
import type { Parameters } from './parameters.js';
import { isNeutral, type Priors } from './priors.js';
import type { Settings } from './recipe.js';

/** Holds at zero the weights that keep labels apart. */
export class OwnFilters {
  /** Each width gives the same places to a label. */
  private readonly shares: { owner: number; from: number; to: number }[] = [];
  /** The words that only some owners may see, and the kernels' columns that may not. */
  private readonly hidden: { ids: number[]; from: number[] } = { ids: [], from: [] };

  constructor(
    private readonly parameters: Parameters,
    private readonly settings: Settings,
    labels: string[],
    priors: Priors,
  ) {
    const { columns, filtersPerWidth } = parameters.layout;
    for (const [name, share] of Object.entries(settings.ownFilters)) {
      const from = this.shares.at(-1)?.to ?? 0;
      const to = Math.min(filtersPerWidth, from + Math.round(share * filtersPerWidth));
      this.shares.push({ owner: indexOfLabel(labels, name), from, to });
    }
    const prior = priors.lists.find(isNeutral);
    if (!prior || settings.ownDimensions === 0) return;
    const words = prior.list.terms.filter(({ length }) => length === 1).flat();
    // N-grams would bring back the numbers that these words must not have.
    for (const word of words) word.spelling = undefined;
    const open = this.shares.filter(({ owner }) => !prior.indices.includes(owner));
    const isOpen = (place: number): boolean => open.some(({ from, to }) => place >= from && place < to);
    this.hidden = {
      ids: words.map(({ id }) => id),
      from: [...Array(columns).keys()].filter((column) => !isOpen(column % filtersPerWidth)),
    };
  }

  close(): void {
    const { head, layout } = this.parameters;
    const { filters, filtersPerWidth } = layout;
    for (const { owner, from, to } of this.shares) {
      for (let start = 0; start < head.length; start += filtersPerWidth) {
        if (Math.floor(start / filters) !== owner) head.fill(0, start + from, start + to);
      }
    }
    if (this.hidden.ids.length > 0) this.hideWords();
  }

  /** The words keep only their first few numbers, and no other filter reads those, so their prior holds exactly. */
  private hideWords(): void {
    const { table, kernels, layout } = this.parameters;
    const { dimensions } = layout;
    const { ownDimensions } = this.settings;
    for (const id of this.hidden.ids) table.fill(0, id * dimensions + ownDimensions, (id + 1) * dimensions);
    for (const column of this.hidden.from)
      kernels.fill(0, column * dimensions, column * dimensions + ownDimensions);
  }
}
