import type { Passage, Token } from '../contracts.js';

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`(?![${UNSPACED}])[\p{L}\p{N}]`;

/** A run of a script without spaces, a word, a run of punctuation, or a run of emoji and other signs. */
const RUN = new RegExp(
  [
    // The segmenter's time grows with the square of its input.
    String.raw`((?:(?=[${UNSPACED}])[\p{L}\p{N}]\p{M}*){1,256})`,
    String.raw`${LETTER}(?:['’]?${LETTER}|[\p{M}\p{Cf}])*`,
    String.raw`\p{P}+`,
    String.raw`[^\s\p{L}\p{N}\p{P}]+`,
  ].join('|'),
  'gu',
);

const STARTS_SPACED_WORD = new RegExp(`^${LETTER}`, 'u');

const segmenter = new Intl.Segmenter('und', { granularity: 'word' });

/** A text's words as a reader sees them, whatever pieces the model cuts them into. Signs count: it reads them too. */
export function splitWords(text: string): Token[] {
  const tokens: Token[] = [];
  for (const { 0: run, 1: unspaced, index } of text.matchAll(RUN)) {
    for (const { segment, index: offset } of unspaced
      ? segmenter.segment(run)
      : [{ segment: run, index: 0 }]) {
      const start = index + offset;
      tokens.push({ text: segment, start, end: start + segment.length, word: segment.toLowerCase() });
    }
  }
  return tokens;
}

/** The text without some words. Each takes the space before it along, and its neighbours never join into one. */
export function keepWords({ text, tokens }: Passage, isKept: (index: number) => boolean): string {
  let result = '';
  for (const [index, token] of tokens.entries()) {
    if (!isKept(index)) continue;
    const gap = text.slice(tokens[index - 1]?.end ?? 0, token.start);
    if (index === 0 || isKept(index - 1)) result += gap;
    else if (result) result += gap || (STARTS_SPACED_WORD.test(token.text) ? ' ' : '');
    result += token.text;
  }
  return result + text.slice(tokens.at(-1)?.end ?? 0);
}

/**
 * For each piece, the words that share its attribution: those that it overlaps, or for a piece of white
 * space the next word, or failing that the last.
 */
export function ownersOf(spans: number[][], tokens: Token[]): number[][] {
  if (tokens.length === 0) return spans.map(() => []);
  let first = 0;
  return spans.map(([start, end]) => {
    while (first < tokens.length - 1 && tokens[first].end <= start) first++;
    const owners = [first];
    for (let next = first + 1; next < tokens.length && tokens[next].start < end; next++) owners.push(next);
    return owners;
  });
}
