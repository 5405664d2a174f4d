import { readTerms } from '../core/data/terms.js';
import { InputError } from '../core/errors.js';
import { TermMatcher } from '../core/text/terms.js';
import { indexOfLabel, type Corpus } from './corpus.js';
import { POSITIVE } from './evaluation/metrics.js';
import type { PriorSpec, Settings } from './recipe.js';
import type { Row } from './rows.js';
import type { Word, Words } from './words.js';

/** A prior with nothing left to defaults or files, as a model file keeps it. */
export type Prior = Required<PriorSpec> & { terms: string[] };

/** The least blame that a row's spans should carry between them. */
const RATIONALE_BLAME = 0.6;
/** In one group, blame on a word could hide behind credit to others. One for each word would be slow. */
const OUTSIDE_GROUPS = 8;

/** What the summed attribution of some tokens of one text should be, label by label. */
export interface Constraint {
  text: number;
  tokens: number[];
  targets: number[];
  /** The weights of the squared error above the target, and below it. */
  above: number[];
  below: number[];
}

/** True for a prior that allows its terms no blame and no credit, in any row. */
export function isNeutral({ target, side, rows }: Prior): boolean {
  return target === 0 && side === 'both' && rows === 'all';
}

export async function termsOf(source: string | string[]): Promise<string[]> {
  return typeof source === 'string' ? readTerms(source) : source;
}

export async function resolvePrior(
  spec: PriorSpec,
  { labels, head }: Corpus,
  settings: Settings,
): Promise<Prior> {
  const isZero = spec.target === 0;
  // A word cannot earn every label at once: it stands for the first, or for each row's own class.
  const everyLabel = isZero || head === 'softmax';
  return {
    ...spec,
    terms: await termsOf(spec.terms),
    weight: spec.weight ?? (isZero ? settings.neutralWeight : settings.emphasisWeight),
    labels:
      spec.labels?.map((name) => labels[indexOfLabel(labels, name)]) ?? (everyLabel ? labels : [labels[0]]),
    rows: spec.rows ?? (!isZero && head === 'softmax' && !spec.labels ? 'positive' : 'all'),
  };
}

export class TermList {
  readonly terms: Word[][];
  readonly matcher: TermMatcher;

  constructor(terms: string[], words: Words) {
    this.terms = terms.map((term) => words.read(term));
    const empty = this.terms.findIndex((term) => term.length === 0);
    if (empty >= 0) throw new InputError(`The term "${terms[empty]}" has no word that a model can read.`);
    if (terms.length === 0) throw new InputError('A list of terms is empty.');
    this.matcher = new TermMatcher(this.terms);
  }
}

/** Equation 5: the targets that priors and rationales set for the tokens of a row. */
export class Priors {
  readonly lists: (Prior & { list: TermList; indices: number[] })[];

  constructor(
    priors: Prior[],
    private readonly labels: string[],
    words: Words,
    private readonly rationaleWeight: number,
  ) {
    this.lists = priors.map((prior) => ({
      ...prior,
      list: new TermList(prior.terms, words),
      indices: prior.labels.map((label) => labels.indexOf(label)),
    }));
  }

  /** Where two priors name the same word and label, the later one holds. */
  constraintsOn(row: Row, text: number): Constraint[] {
    const byTokens = new Map<string, Constraint>();
    const require = (
      tokens: number[],
      labels: number[],
      rule: Pick<Prior, 'target' | 'weight' | 'side'>,
    ): void => {
      const zeros = (): number[] => this.labels.map(() => 0);
      const key = tokens.join();
      const constraint = byTokens.get(key) ?? {
        text,
        tokens,
        targets: zeros(),
        above: zeros(),
        below: zeros(),
      };
      byTokens.set(key, constraint);
      for (const label of labels) {
        constraint.targets[label] = rule.target;
        constraint.above[label] = rule.side === 'below' ? 0 : rule.weight;
        constraint.below[label] = rule.side === 'above' ? 0 : rule.weight;
      }
    };

    const positive = row.spans
      ? this.labels.flatMap((_, label) => (row.targets[label] >= POSITIVE ? [label] : []))
      : [];
    if (row.spans && positive.length > 0 && this.rationaleWeight > 0) {
      const weight = this.rationaleWeight;
      const inside = new Set(row.spans.flat());
      const outside = [...row.words.keys()].filter((token) => !inside.has(token));
      const size = Math.ceil(outside.length / OUTSIDE_GROUPS);
      for (let from = 0; from < outside.length; from += size) {
        require(outside.slice(from, from + size), positive, { target: 0, weight, side: 'above' });
      }
      const target = RATIONALE_BLAME / row.spans.length;
      for (const span of row.spans) require(span, positive, { target, weight, side: 'below' });
    }

    for (const prior of this.lists) {
      const labels = prior.indices.filter((label) => appliesTo(prior.rows, row.targets[label]));
      if (labels.length === 0) continue;
      for (const { from, to } of prior.list.matcher.find(row.words)) {
        const tokens = Array.from({ length: to - from }, (_, offset) => from + offset);
        // Each word of a neutral term is neutral. The words of any other term share its target.
        for (const group of prior.target === 0 ? tokens.map((token) => [token]) : [tokens])
          require(group, labels, prior);
      }
    }
    return [...byTokens.values()];
  }
}

function appliesTo(rows: Prior['rows'], target: number): boolean {
  return rows === 'all' || (rows === 'positive' ? target > POSITIVE : target < POSITIVE);
}
