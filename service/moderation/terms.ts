import type { Passage, Token } from '../../core/contracts.js';
import { InputError } from '../../core/errors.js';
import type { Span } from '../../core/explainers/spans.js';
import { looksDisguised, normalize } from '../../core/text/spelling.js';
import { TermMatcher } from '../../core/text/terms.js';
import { Tokenizer } from '../../core/text/tokenizer.js';
import type { Terms } from './policy.js';
import { withLinksOpened, withSymbols } from './readings.js';

const CACHED_LISTS = 16;

export interface Found {
  blocked: (Span & { term: string })[];
  ignored: Span[];
}

/** With no vocabulary to correct it to, a term means just what it spells. */
const literal = new Tokenizer(['']);

interface Phrase {
  words: Token[];
  /** The words, and the symbols that a text must have too. */
  tokens: Token[];
}

/** Each term to block, and then each term to ignore. */
export function phrasesOf(terms: Partial<Terms>, owner: string): Phrase[] {
  return (['block', 'ignore'] as const).flatMap((list) =>
    (terms[list] ?? []).map((term, index) => phraseOf(term, `${owner}.${list}[${index}]`)),
  );
}

function phraseOf(term: string, field: string): Phrase {
  const text = withLinksOpened(term);
  const words = literal.tokenize(text);
  const tokens = withSymbols(words, text);
  if (words.length === 0) throw new InputError(`${field} holds no word, so it could never match.`, field);
  if (tokens.some(({ word }) => word === '*')) {
    throw new InputError(
      `${field} has a "*", but terms take no wildcards. List each form of the word.`,
      field,
    );
  }
  return { words, tokens };
}

function asWritten({ text }: Token): string {
  return normalize(text).replace(/^'/, '');
}

/** Finds a policy's terms as whole words. The longest term at a place wins, and on a tie `block` does. */
export class TermFinder {
  private static readonly cache = new Map<string, TermFinder>();
  private readonly matcher: TermMatcher;
  private readonly tokenizer: Tokenizer;
  private readonly hasSymbols: boolean;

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
    this.matcher = new TermMatcher(phrases.map(({ tokens }) => tokens));
    const vocabulary = new Set(phrases.flatMap(({ words }) => words.map(({ word }) => word)));
    this.tokenizer = new Tokenizer(['', ...vocabulary]);
    this.hasSymbols = phrases.some(({ words, tokens }) => tokens.length > words.length);
  }

  find(passage: Passage): Found {
    const { block } = this.terms;
    const text = withLinksOpened(passage.text);
    const prose = this.readForTerms(passage);
    const opened = text === passage.text ? prose : this.readForTerms({ ...passage, text });
    const readings = new Set([passage.tokens, prose, opened]);
    if (this.hasSymbols) readings.add(withSymbols(opened, text));
    const matches = [...readings]
      .flatMap((tokens) =>
        this.matcher
          .find(tokens)
          .map(({ term, from, to }) => ({ term, start: tokens[from].start, end: tokens[to - 1].end })),
      )
      .sort((a, b) => a.start - b.start || b.end - a.end || a.term - b.term);

    const found: Found = { blocked: [], ignored: [] };
    let covered = 0;
    let next = 0;
    for (const { term, start, end } of matches) {
      if (end <= covered) continue;
      covered = end;
      while (prose[next]?.end <= start) next++;
      if (term < block.length) found.blocked.push({ term: block[term], start, end });
      // To blank a part of a link would break it, and have the rest scored.
      else if (prose[next]?.start < end) found.ignored.push({ start, end });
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
