import type { RankOf } from './spelling.js';

/** Only frequent words are worth guessing: a rare one is no likelier than an unknown name. */
const FREQUENT_WORDS = 10_000;
const LENGTH = { least: 4, most: 16 };
/** Any two words would also split names and compounds, so one must be among the very commonest. */
const COMMONEST_WORDS = 100;
const MAX_GLUED_LENGTH = 24;
const CAPITALISED = /^[A-Z][a-z]/;

/** Restores frequent words that lost a letter or a space, or had two letters change places. */
export class Typos {
  private byShortened?: Map<string, string>;
  private readonly commonest: Set<string>;
  private readonly isFrequent = (word: string): boolean => (this.rankOf(word) || Infinity) < FREQUENT_WORDS;

  constructor(
    private readonly vocabulary: string[],
    private readonly rankOf: RankOf,
  ) {
    this.commonest = new Set(vocabulary.slice(1, COMMONEST_WORDS));
  }

  correct(word: string): string | undefined {
    if (word.length < LENGTH.least || word.length > LENGTH.most) return undefined;
    let best = (this.byShortened ??= this.shortenedForms()).get(word);
    for (let at = 0; at + 1 < word.length; at++) {
      const swapped = word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2);
      const rank = this.rankOf(swapped);
      if (rank > 0 && rank < (best ? this.rankOf(best) : FREQUENT_WORDS)) best = swapped;
    }
    return best;
  }

  /** Where a space was left out between a very common word and a frequent one, as in "youidiot". */
  missingSpace(written: string): number | undefined {
    if (written.length > MAX_GLUED_LENGTH) return undefined;
    const word = written.toLowerCase();
    // Too many names start or end with "an", "in" or "on".
    const shortest = CAPITALISED.test(written) ? 3 : 2;
    for (let at = 1; at <= word.length - shortest; at++) {
      const parts = [word.slice(0, at), word.slice(at)];
      if (at < shortest && parts[0] !== 'i') continue;
      if (parts.some((part) => this.commonest.has(part)) && parts.every(this.isFrequent)) return at;
    }
    return undefined;
  }

  /** The first and last letters stay: without them, a word is more often another word. */
  private shortenedForms(): Map<string, string> {
    const forms = new Map<string, string>();
    for (const word of this.vocabulary.slice(1, FREQUENT_WORDS).reverse()) {
      for (let at = 1; at + 1 < word.length; at++) forms.set(word.slice(0, at) + word.slice(at + 1), word);
    }
    return forms;
  }
}
