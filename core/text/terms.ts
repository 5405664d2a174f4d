import { groupBy } from '../collections.js';
import type { Token } from '../contracts.js';

/** Tokens `from` up to `to` spell the term with this index. */
export interface TermMatch {
  term: number;
  from: number;
  to: number;
}

/** Finds terms of one or more words in tokens. At each place, the longest term wins. */
export class TermMatcher {
  private readonly byFirstWord: Map<string, { term: number; words: string[] }[]>;

  /** @param terms each as the tokenizer of the texts reads it */
  constructor(terms: Pick<Token, 'word'>[][]) {
    const longestFirst = terms
      .map((tokens, term) => ({ term, words: tokens.map(({ word }) => word) }))
      .sort((a, b) => b.words.length - a.words.length);
    this.byFirstWord = groupBy(longestFirst, ({ words }) => words[0]);
  }

  find(tokens: Pick<Token, 'word'>[]): TermMatch[] {
    const matches: TermMatch[] = [];
    for (let from = 0; from < tokens.length; from++) {
      const match = this.byFirstWord
        .get(tokens[from].word)
        ?.find(({ words }) => words.every((word, offset) => tokens[from + offset]?.word === word));
      if (!match) continue;
      matches.push({ term: match.term, from, to: from + match.words.length });
      from += match.words.length - 1;
    }
    return matches;
  }
}
