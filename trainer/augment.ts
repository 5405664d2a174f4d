import type { Random } from '../core/random.js';
import { POSITIVE } from './evaluation/metrics.js';
import type { Priors, TermList } from './priors.js';
import type { Settings } from './recipe.js';
import type { RowStore } from './row-store.js';
import type { Row } from './rows.js';
import type { Word, Words } from './words.js';

const CONTEXT_WORDS = 10;
const LONG_TEXT_WORDS = { least: 200, most: 4000 };
/** Long texts cost much to read, so there are few, and each counts for several rows. */
const LONG_TEXT_WEIGHT = 8;
/** A label this rare marks something that a text holds, so adding harmless text cannot remove it. */
const RARE_SHARE = 0.4;
const VERY_RARE = { share: 0.005, leastRows: 50 };
const CLEARLY_NEGATIVE = 0.1;
const MIN_MISSPELT_LENGTH = 4;

/** Varies real rows, and makes up the kinds of row that real data lacks. */
export class Augmenter {
  private readonly neutral: TermList[];
  private readonly emphasized: TermList[];
  private readonly harmless: number[];
  private readonly positive: number[];
  /** Positive for the first label. */
  private readonly offending: number[];
  /** Each label that very few rows have, and those rows. */
  private readonly rare: { label: number; rows: number[] }[];
  private readonly detectsRareThings: boolean;

  constructor(
    private readonly rows: RowStore,
    priors: Priors,
    private readonly words: Words,
    private readonly settings: Settings,
    private readonly random: Random,
  ) {
    this.neutral = priors.lists.filter(({ target }) => target === 0).map(({ list }) => list);
    this.emphasized = priors.lists.filter(({ target }) => target > 0).map(({ list }) => list);
    this.positive = rows.where((targets) => targets.some((target) => target >= POSITIVE));
    this.harmless = rows.where((targets) => targets.every((target) => target < CLEARLY_NEGATIVE));
    this.offending = rows.where(([first]) => first >= POSITIVE);
    this.rare = rows
      .at(0)
      .targets.map((_, label) => ({ label, rows: rows.where((targets) => targets[label] >= POSITIVE) }))
      .filter(
        ({ rows: { length } }) => length >= VERY_RARE.leastRows && length < rows.length * VERY_RARE.share,
      );
    const share = this.offending.length / rows.where(([first]) => first >= 0).length;
    this.detectsRareThings = share > 0 && share < RARE_SHARE && this.harmless.length > 0;
  }

  vary(row: Row): Row {
    const { wordDropout, spellingNoise, termSwap } = this.settings;
    if (wordDropout + spellingNoise + termSwap === 0) return row;
    // Spans are token positions, so a row that has them keeps its length.
    const swapped = row.spans ? row.words : this.swapTerms(row.words);
    const mayDrop = !row.spans && swapped.length > CONTEXT_WORDS;
    const words = [];
    for (const word of swapped) {
      const draw = this.random.next();
      if (draw < spellingNoise) words.push(this.misspell(word));
      else if (!mayDrop || draw >= spellingNoise + wordDropout) words.push(word);
    }
    return { ...row, words };
  }

  madeUpRows(): Row[] {
    const { contexts, mentions, fragments, rareFragments, longTexts } = this.settings;
    const times = (count: number, make: () => Row): Row[] =>
      this.detectsRareThings ? Array.from({ length: count }, make) : [];
    return [
      ...this.contexts(contexts),
      ...Array.from({ length: this.emphasized.length > 0 ? mentions : 0 }, () => this.mention()),
      ...times(fragments, () => this.fragmentOf(this.random.pick(this.harmless))),
      ...times(this.rare.length > 0 ? rareFragments : 0, () => this.rareFragment()),
      ...times(longTexts, () => this.longText()),
    ];
  }

  /** Neutral terms dropped into pieces of real rows, so that a prior reaches terms that the data lacks. */
  contexts(count: number): Row[] {
    const { random } = this;
    if (this.neutral.length === 0) return [];
    return Array.from({ length: count }, () => {
      const fromPositive = this.positive.length > 0 && random.next() < 0.5;
      const row = this.fragmentOf(fromPositive ? random.pick(this.positive) : random.below(this.rows.length));
      const at = random.below(row.words.length + 1);
      // Such terms often come in pairs.
      do row.words.splice(at, 0, ...random.pick(random.pick(this.neutral).terms));
      while (random.next() < 0.3);
      return row;
    });
  }

  /** An emphasised term between pieces of real rows. It has no label, so only its prior acts on it. */
  private mention(): Row {
    const { random } = this;
    const [before, after] = [0, 1].map(() => this.fragmentOf(random.below(this.rows.length)));
    const term = random.pick(random.pick(this.emphasized).terms);
    return {
      words: [...before.words, ...term, ...after.words],
      targets: before.targets.fill(NaN),
      weight: 0,
    };
  }

  /** A few words of a row. Those of a harmless row are harmless too: the short chat lines that data often lacks. */
  private fragmentOf(index: number): Row {
    const { words, targets } = this.rows.at(index);
    const length = Math.min(words.length, this.random.below(CONTEXT_WORDS));
    const start = this.random.below(words.length - length + 1);
    const isHarmless = this.detectsRareThings && targets.every((target) => target < CLEARLY_NEGATIVE);
    return {
      words: words.slice(start, start + length),
      targets: targets.map(() => (isHarmless ? 0 : NaN)),
      weight: 1,
    };
  }

  /**
   * Max-pooling learns only the strongest cue of a row, which wastes the few rows of a rare label. Pieces of
   * them, weighted by how much of their row they cover, teach the quieter cues too. Harmless words
   * around them keep any word that those few rows lack from becoming a veto.
   */
  private rareFragment(): Row {
    const { label, rows } = this.random.pick(this.rare);
    const { words, targets } = this.rows.at(this.random.pick(rows));
    const length = Math.min(words.length, CONTEXT_WORDS / 2 + this.random.below(CONTEXT_WORDS));
    const start = this.random.below(words.length - length + 1);
    const padding = (): Word[] => this.fragmentOf(this.random.pick(this.harmless)).words;
    return {
      words: [...padding(), ...words.slice(start, start + length), ...padding()],
      targets: targets.map((target, index) => (index === label ? target : NaN)),
      weight: Math.sqrt(length / words.length),
    };
  }

  /** Max-pooling only rises with length, so the model must see long texts both with and without an offence. */
  private longText(): Row {
    const { random } = this;
    const length = LONG_TEXT_WORDS.least * (LONG_TEXT_WORDS.most / LONG_TEXT_WORDS.least) ** random.next();
    const { words, targets } = this.rows.at(
      random.pick(random.next() < 0.5 ? this.offending : this.harmless),
    );
    while (words.length < length)
      for (const word of this.rows.at(random.pick(this.harmless)).words) words.push(word);
    return { words, targets, weight: LONG_TEXT_WEIGHT };
  }

  private swapTerms(words: Word[]): Word[] {
    if (this.neutral.length === 0 || this.random.next() >= this.settings.termSwap) return words;
    const { matcher, terms } = this.random.pick(this.neutral);
    const swapped = [...words];
    for (const { from, to } of matcher.find(words).reverse())
      swapped.splice(from, to - from, ...this.random.pick(terms));
    return swapped;
  }

  /** Teaches the n-grams what a word means when the tokenizer cannot restore its spelling. */
  private misspell(word: Word): Word {
    if (word.word.length < MIN_MISSPELT_LENGTH) return word;
    const { random } = this;
    const letters = [...word.word];
    const at = 1 + random.below(letters.length - 1);
    const anyLetter = String.fromCharCode(97 + random.below(26));
    const edits = [
      () => letters.splice(at, 1),
      () => letters.splice(at, 1, anyLetter),
      () => letters.splice(at + random.below(2), 0, anyLetter),
      () => letters.splice(at - 1, 0, ...letters.splice(at, 1)),
      () => letters.fill('*', at, at + 2),
      () => letters,
    ];
    random.pick(edits)();
    return this.words.unknown(word.word, letters.join(''));
  }
}
