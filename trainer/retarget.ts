import { readDataset } from '../core/data/dataset.js';
import { InputError } from '../core/errors.js';
import type { Random } from '../core/random.js';
import type { TermMatch } from '../core/text/terms.js';
import { indexOfLabel } from './corpus.js';
import { POSITIVE } from './evaluation/metrics.js';
import { TermList, termsOf } from './priors.js';
import { RETARGET_LISTS, type Recipe } from './recipe.js';
import type { RowStore } from './row-store.js';
import type { Row } from './rows.js';
import type { Word, Words } from './words.js';

/** In a longer row, the offence is too often about something else. */
const MAX_WORDS = 16;
/** A later verb may not be the main one. */
const MAX_SUBJECT_WORDS = 4;
const CLEARLY_KIND = 0.7;
const NEGATED_SHARE = 0.3;

type Spec = NonNullable<Recipe['retarget']>;
type Lists = Record<'groups' | 'pronouns', TermList> &
  Partial<Record<'verbs' | 'auxiliaries' | 'negations', TermList>>;

/** Texts of one tone, which have a place for a group. */
interface Pool {
  texts: Word[][];
  target: number;
  /** The target when the text is negated. Plain texts have none: "not tall" is no kinder than "tall". */
  negated?: number;
}

/**
 * Aims short rows at a group: "I hate you" becomes hate, and "this film is a joy" says a kind thing of the
 * group. Hate data mostly names groups to attack them, so alone it teaches that the name is the offence.
 */
export class Retargeting {
  private readonly pools: Pool[];

  private constructor(
    private readonly lists: Lists,
    pools: Pool[],
    private readonly label: { index: number; of: number },
    private readonly count: number,
  ) {
    const fits = (text: Word[]): boolean =>
      text.length <= MAX_WORDS && (lists.pronouns.matcher.find(text).length > 0 || !!this.mainVerb(text));
    this.pools = pools.map((pool) => ({ ...pool, texts: pool.texts.filter(fits) }));
    if (this.pools.some(({ texts }) => texts.length === 0)) {
      const need =
        'retarget needs short rows with a pronoun or a verb: hostile, plain and, if named, kind ones.';
      throw new InputError(need, 'retarget');
    }
  }

  static async open(spec: Spec, store: RowStore, labels: string[], words: Words): Promise<Retargeting> {
    const lists: Partial<Lists> = {};
    for (const name of RETARGET_LISTS)
      if (spec[name]) lists[name] = new TermList(await termsOf(spec[name]), words);
    const [index, from] = [spec.label, spec.from].map((name) => indexOfLabel(labels, name));
    const [hostile, plain]: Pool[] = [
      { texts: [], target: 1, negated: 0 },
      { texts: [], target: 0 },
    ];
    for (let row = 0; row < store.length; row++) {
      const { words: text, targets, taught } = store.at(row);
      const score = Number.isNaN(targets[from]) ? (taught?.targets[from] ?? NaN) : targets[from];
      if (text.length > MAX_WORDS) continue;
      if (score >= POSITIVE) hostile.texts.push(text);
      // A hateful row need not be toxic.
      else if (score < POSITIVE && !(targets[index] >= POSITIVE)) plain.texts.push(text);
    }

    const kind: Pool = { texts: [], target: 0, negated: 1 };
    for (const file of spec.kind) {
      for (const { text, targets } of (await readDataset(file)).examples)
        if (targets[0] >= CLEARLY_KIND) kind.texts.push(words.read(text));
    }
    const pools = [hostile, plain, ...(spec.kind.length > 0 ? [hostile, kind] : [])];
    return new Retargeting(lists as Lists, pools, { index, of: labels.length }, spec.rows);
  }

  rows(random: Random): Row[] {
    return Array.from({ length: this.count }, (_, turn) => {
      const { words, target } = this.aimed(this.pools[turn % this.pools.length], random);
      const targets = Array<number>(this.label.of).fill(NaN).with(this.label.index, target);
      return { words, targets, weight: 1 };
    });
  }

  private aimed({ texts, target, negated }: Pool, random: Random): { words: Word[]; target: number } {
    const { groups, pronouns, verbs, auxiliaries, negations } = this.lists;
    const [text, group] = [random.pick(texts), random.pick(groups.terms)];
    const verb = this.mainVerb(text);
    const subject = verb ? [...group, ...verbs!.terms[0]] : group;
    const { from, to } = verb ? { from: 0, to: verb.to } : random.pick(pronouns.matcher.find(text));
    const words = text.toSpliced(from, to - from, ...subject);

    const at = verb ? subject.length : auxiliaries?.matcher.find(words).at(-1)?.to;
    const mayNegate = negations?.matcher.find(text).length === 0 && negated !== undefined && at !== undefined;
    if (!mayNegate || random.next() >= NEGATED_SHARE) return { words, target };
    return { words: words.toSpliced(at, 0, ...random.pick(negations.terms)), target: negated };
  }

  private mainVerb(text: Word[]): TermMatch | undefined {
    const [verb] = this.lists.verbs?.matcher.find(text) ?? [];
    return verb && verb.from <= MAX_SUBJECT_WORDS && verb.to < text.length ? verb : undefined;
  }
}
