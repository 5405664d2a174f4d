export interface Sentence {
  begin: number;
  end: number;
}

// Intl.Segmenter sees no end before a lower-case letter, which is how most chat is typed.
// A full stop after a lone letter belongs to an initial or to "e.g.".
const ENDING = /(?:(?<!(?:^|[\s.])\p{L})\.|[!?…])['")\]”’]{0,3}\s+|[。！？]+\s*|\n\s*/gu;

/** The sentences cover the whole text, each with the white space that follows it. */
export function sentencesOf(text: string): Sentence[] {
  const firstMark = text.length - text.trimStart().length;
  const ends = Array.from(text.matchAll(ENDING), (match) => match.index + match[0].length);
  const starts = [0, ...ends.filter((end) => end > firstMark && end < text.length)];
  return starts.map((begin, index) => ({ begin, end: starts[index + 1] ?? text.length }));
}
