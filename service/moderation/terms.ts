import type { Passage, Token } from '../../core/contracts.js';
import { InputError } from '../../core/errors.js';
import type { Span } from '../../core/explainers/spans.js';
import { looksDisguised, normalize } from '../../core/text/spelling.js';
import { TermMatcher } from '../../core/text/terms.js';
import { Tokenizer } from '../../core/text/tokenizer.js';
import type { Terms } from './policy.js';

const CACHED_LISTS = 16;

export interface Found {
  blocked: (Span & { term: string })[];
  ignored: Span[];
}

/** With no vocabulary to correct it to, a term means just what it spells. */
const literal = new Tokenizer(['']);

/** The words of each term to block, and then of each term to ignore. */
export function phrasesOf(terms: Partial<Terms>, owner: string): Token[][] {
  return (['block', 'ignore'] as const).flatMap((list) =>
    (terms[list] ?? []).map((term, index) => {
      const tokens = literal.tokenize(term);
      if (tokens.length > 0) return tokens;
      const field = `${owner}.${list}[${index}]`;
      throw new InputError(`${field} holds no word, so it could never match.`, field);
    }),
  );
}

function asWritten({ text }: Token): string {
  return normalize(text).replace(/^'/, '');
}

/** Finds a policy's terms as whole words. The longest term at a place wins, and on a tie `block` does. */
export class TermFinder {
  private static readonly cache = new Map<string, TermFinder>();
  private readonly matcher: TermMatcher;
  private readonly tokenizer: Tokenizer;

  /** @param json of `Terms`. A policy's lists are the same for request after request, and may be long. */
  static for(json: string): TermFinder {
    const { cache } = TermFinder;
    const finder = cache.get(json) ?? new TermFinder(JSON.parse(json));
    cache.delete(json);
    if (cache.set(json, finder).size > CACHED_LISTS) cache.delete(cache.keys().next().value!);
    return finder;
  }

  private constructor(private readonly terms: Terms) {
    const phrases = phrasesOf(terms, 'policy');
    this.matcher = new TermMatcher(phrases);
    this.tokenizer = new Tokenizer(['', ...new Set(phrases.flat().map(({ word }) => word))]);
  }

  find(passage: Passage): Found {
    const { block } = this.terms;
    const matches = [passage.tokens, this.readForTerms(passage)]
      .flatMap((tokens) =>
        this.matcher
          .find(tokens)
          .map(({ term, from, to }) => ({ term, start: tokens[from].start, end: tokens[to - 1].end })),
      )
      .sort((a, b) => a.start - b.start || b.end - a.end || a.term - b.term);

    const found: Found = { blocked: [], ignored: [] };
    let covered = 0;
    for (const { term, start, end } of matches) {
      if (end <= covered) continue;
      covered = end;
      if (term < block.length) found.blocked.push({ term: block[term], start, end });
      else found.ignored.push({ start, end });
    }
    return found;
  }

  /**
   * A model sees through the disguises only of words that it knows, so the text is read again with the terms
   * for a vocabulary. That reading is eager: it takes "good" and "goood" for "god". It stands only where the
   * spelling is a disguise that the model has no reading for.
   */
  private readForTerms({ text, tokens: own }: Passage): Token[] {
    let at = 0;
    return this.tokenizer.tokenize(text).map((token) => {
      const written = asWritten(token);
      if (token.word === written) return token;
      while (own[at]?.end < token.end) at++;
      const isReadOtherwise = own[at]?.start <= token.start && own[at].word !== asWritten(own[at]);
      return looksDisguised(written) && !isReadOtherwise ? token : { ...token, word: written };
    });
  }
}
