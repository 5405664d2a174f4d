import type { Passage } from '../../contracts.js';
import { LimitError } from '../../errors.js';
import { numbered, type Subject } from '../explainer.js';
import { textWithout } from '../without.js';
import type { Goal } from './goal.js';

/**
 * `shortlist` words are tried in each round, and `checks` texts are scored in putting words back. A round removes
 * one word, or the share `growth` of those already gone, so a text that needs many takes few rounds.
 */
const BUDGETS = {
  light: { shortlist: 32, checks: 128, growth: 0.25, words: Infinity },
  heavy: { shortlist: 16, checks: 24, growth: 0.25, words: 500 },
};
/** Each reading of such a text is slow, so IG alone chooses its words. */
const LONG_TEXT = { tokens: 4000, budget: { shortlist: 1, checks: 8, growth: 1, words: Infinity } };
/** A rough integral is enough to draw up a shortlist. */
const ROUGH_IG = { steps: 4 };

/** The text without some of its tokens, read and scored afresh. */
export interface Edit {
  /** Indices of the original's tokens, in the order of their removal. */
  removed: number[];
  passage: Passage;
  scores: Float64Array;
}

export function checkSize({ network }: Subject, { tokens }: Passage, field: string): void {
  const { words } = BUDGETS[network.cost];
  if (tokens.length <= words) return;
  throw new LimitError(
    `${field} has ${tokens.length} words; counterfactual takes up to ${words} on this model. Explain a part.`,
    field,
  );
}

/**
 * Removes words greedily until the goal is met, then puts back those that were not needed. A word first goes
 * with all its repeats, since one occurrence would hide behind another.
 */
export class Search {
  private readonly wordOf: Int32Array;
  private readonly words: string[];
  private readonly budget: (typeof BUDGETS)['light'];

  constructor(
    private readonly subject: Subject,
    private readonly original: Edit,
    private readonly label: number,
    private readonly goal: Goal,
  ) {
    ({ numbers: this.wordOf, distinct: this.words } = numbered(
      original.passage.tokens.map(({ word }) => word),
    ));
    this.budget = this.wordOf.length > LONG_TEXT.tokens ? LONG_TEXT.budget : BUDGETS[subject.network.cost];
  }

  async run(): Promise<Edit | undefined> {
    const tokensOf = this.words.map((): number[] => []);
    this.wordOf.forEach((word, token) => tokensOf[word].push(token));
    const kept = new Uint8Array(this.words.length).fill(1);
    let edit = this.original;
    for (let gone = 0; !this.goal.isMet(edit.scores);) {
      if (gone === kept.length) return undefined;
      const next = await this.choose(Math.max(1, Math.floor(gone * this.budget.growth)), kept, edit.passage);
      for (const word of next) kept[word] = 0;
      gone += next.length;
      edit = await this.without(edit.removed.concat(next.flatMap((word) => tokensOf[word])));
    }
    return this.putBack(edit);
  }

  /** The best `count` of the kept words: IG draws up a shortlist, and what deleting each really does decides. */
  private async choose(count: number, kept: Uint8Array, current: Passage): Promise<number[]> {
    const { network, manifest, signal } = this.subject;
    const shortlist = [...kept.keys()].filter((word) => kept[word]);
    if (shortlist.length > this.budget.shortlist && !manifest.card.unsupported?.ig) {
      await this.sortByAttribution(shortlist, current);
      shortlist.splice(Math.max(count, this.budget.shortlist));
    }
    if (shortlist.length <= count) return shortlist;

    const features = kept.length;
    const masks = new Uint8Array(shortlist.length * features);
    for (const [row, word] of shortlist.entries()) {
      masks.set(kept, row * features);
      masks[row * features + word] = 0;
    }
    const subsets = { featureOf: this.wordOf, features, masks };
    const scores = await network.scoreSubsets(this.original.passage, subsets, this.label, signal);
    const rows = [...shortlist.keys()].sort((a, b) => this.goal.sign * (scores[a] - scores[b]));
    return rows.slice(0, count).map((row) => shortlist[row]);
  }

  private async sortByAttribution(words: number[], current: Passage): Promise<void> {
    const { network, signal } = this.subject;
    const [{ attribution }] = await network.attribute([current], () => this.label, ROUGH_IG, signal);
    const totals = new Map<string, number>();
    current.tokens.forEach(({ word }, token) =>
      totals.set(word, (totals.get(word) ?? 0) + attribution.weights[token]),
    );
    const blame = this.words.map((word) => this.goal.sign * (totals.get(word) ?? 0));
    words.sort((a, b) => blame[b] - blame[a]);
  }

  /** Tries halves, then quarters and so on down to single tokens, so that a spent budget costs little. */
  private async putBack(edit: Edit): Promise<Edit> {
    const groups = halves(edit.removed);
    for (let check = 0; check < Math.min(groups.length, this.budget.checks); check++) {
      const group = new Set(groups[check]);
      const trial = await this.without(edit.removed.filter((token) => !group.has(token)));
      if (this.goal.isMet(trial.scores)) edit = trial;
      else groups.push(...halves(groups[check]));
    }
    return edit;
  }

  private async without(removed: number[]): Promise<Edit> {
    const { network, signal } = this.subject;
    const { text, tokens } = this.original.passage;
    const ranges = removed.toSorted((a, b) => a - b).map((token) => tokens[token]);
    const passage = network.read(textWithout(text, ranges));
    const [scores] = await network.score([passage], signal);
    return { removed, passage, scores };
  }
}

/** The later half first, since it mattered less. */
function halves(tokens: number[]): number[][] {
  const middle = Math.floor(tokens.length / 2);
  return middle === 0 ? [] : [tokens.slice(middle), tokens.slice(0, middle)];
}
