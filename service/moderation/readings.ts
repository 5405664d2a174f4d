import type { Token } from '../../core/contracts.js';
import { withoutMarkup } from '../../core/text/markup.js';
import { normalize } from '../../core/text/spelling.js';

const TAG_WITH_ATTRIBUTES = /<[a-z][a-z\d]*\s[^<>]*>/gi;
const TAG_SYNTAX = /^<\w+|\s[\w:-]+=|>$/g;
/** What starts a link, and what glues words together in one: escaped punctuation, and an address's "@". */
const LINK_SYNTAX = /https?:\/\/|\bwww\.|%[23][\da-f]|@(?=[\w-]+\.[a-z])/gi;
/** Dashes, commas, quotes and full stops only part words. The dot in "spam.example" does more. */
const SYMBOL = /\.(?=[\p{L}\p{N}])|(?![\p{Pd}\p{Quotation_Mark}_,.])[\p{P}\p{S}]/gu;

const blank = (syntax: string): string => ' '.repeat(syntax.length);

/** The tokenizer drops links and tags. With their syntax blanked it reads them, at the same offsets. */
export function withLinksOpened(text: string): string {
  return text
    .replace(TAG_WITH_ATTRIBUTES, (tag) => tag.replace(TAG_SYNTAX, blank))
    .replace(LINK_SYNTAX, blank);
}

/** A text's words, with a token for each symbol between them: "c++" is `c`, `+`, `+`. */
export function withSymbols(words: Token[], source: string): Token[] {
  const { text, origins } = withoutMarkup(source);
  const tokens = [...words];
  let next = 0;
  for (const { 0: symbol, index } of text.matchAll(SYMBOL)) {
    const [start, end] = [index, index + symbol.length].map((offset) => origins?.[offset] ?? offset);
    while (words[next]?.end <= start) next++;
    const isInWord = words[next]?.start <= start;
    if (!isInWord) tokens.push({ text: source.slice(start, end), start, end, word: normalize(symbol) });
  }
  return tokens.sort((a, b) => a.start - b.start);
}
