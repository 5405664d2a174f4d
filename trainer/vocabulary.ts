import { PADDING_WORD } from '../core/cnn/reader.js';
import { looksDisguised, respell } from '../core/text/spelling.js';
import { Tokenizer } from '../core/text/tokenizer.js';
import type { Settings } from './recipe.js';

/** Longer strings are hashes and keyboard noise. */
const MAX_WORD_LENGTH = 32;

/**
 * The texts' words, most frequent first, after those of `known`. The words of `terms` always get a row,
 * so that a prior can move them on their own.
 */
export function buildVocabulary(
  texts: string[],
  terms: string[],
  { minCount, maxWords, maxTokens }: Settings,
  known: string[] = [PADDING_WORD],
): string[] {
  const literal = new Tokenizer([]);
  const counts = new Map<string, number>();
  for (const text of texts) {
    for (const { word } of literal.tokenize(text).slice(0, maxTokens))
      counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const frequent = [...counts]
    .filter(([word, count]) => count >= minCount && word.length <= MAX_WORD_LENGTH)
    .sort((a, b) => b[1] - a[1])
    .map(([word]) => word);
  const termWords = terms.flatMap((term) => literal.tokenize(term).map(({ word }) => word));

  // A disguise of a more frequent word gets no row: the tokenizer then reads it as that word.
  const { idOf } = new Tokenizer([...new Set([...known, ...frequent, ...termWords])]);
  const isOwnWord = (word: string): boolean => {
    const meant = looksDisguised(word) ? respell(word, idOf) : undefined;
    return meant === undefined || idOf(meant) > idOf(word);
  };
  return [
    ...new Set([...known, ...frequent.filter(isOwnWord).slice(0, maxWords), ...termWords.filter(isOwnWord)]),
  ];
}
