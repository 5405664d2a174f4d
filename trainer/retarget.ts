import { InputError } from '../core/errors.js';
import type { Random } from '../core/random.js';
import { indexOfLabel } from './corpus.js';
import { POSITIVE } from './evaluation/metrics.js';
import { TermList, termsOf } from './priors.js';
import type { Recipe } from './recipe.js';
import type { RowStore } from './row-store.js';
import type { Row } from './rows.js';
import type { Words } from './words.js';

/** In a longer row, the offence is too often about something else. */
const MAX_WORDS = 16;

/**
 * Aims short rows at a group: "I hate you" becomes hate, and "you are kind" stays harmless. Hate data mostly
 * names groups to attack them, so alone it teaches that the name is the offence.
 */
export class Retargeting {
  private constructor(
    private readonly store: RowStore,
    private readonly spec: {
      pronouns: TermList;
      groups: TermList;
      label: number;
      from: number;
      rows: number;
    },
    /** The negative rows that hold a pronoun, and the positive ones. */
    private readonly sources: number[][],
  ) {}

  static async open(
    recipe: NonNullable<Recipe['retarget']>,
    store: RowStore,
    labels: string[],
    words: Words,
  ): Promise<Retargeting> {
    const pronouns = new TermList(await termsOf(recipe.pronouns), words);
    const groups = new TermList(await termsOf(recipe.groups), words);
    const [label, from] = [recipe.label, recipe.from].map((name) => indexOfLabel(labels, name));
    const sources = [false, true].map((isPositive) =>
      store
        .where((targets) => (isPositive ? targets[from] >= POSITIVE : targets[from] < POSITIVE))
        .filter((index) => {
          const row = store.at(index);
          return row.words.length <= MAX_WORDS && pronouns.matcher.find(row.words).length > 0;
        }),
    );
    if (sources.some(({ length }) => length === 0)) {
      throw new InputError(
        `retarget needs short rows with a pronoun, both with and without "${recipe.from}".`,
        'retarget',
      );
    }
    return new Retargeting(store, { pronouns, groups, label, from, rows: recipe.rows }, sources);
  }

  rows(random: Random): Row[] {
    const { pronouns, groups, label, from, rows } = this.spec;
    return Array.from({ length: rows }, (_, index) => {
      const { words, targets } = this.store.at(random.pick(this.sources[index % 2]));
      const match = random.pick(pronouns.matcher.find(words));
      words.splice(match.from, match.to - match.from, ...random.pick(groups.terms));
      return {
        words,
        targets: targets.map((_, other) => (other === label ? targets[from] : NaN)),
        weight: 1,
      };
    });
  }
}
