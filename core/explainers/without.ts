import type { Span } from './spans.js';

const CLOSING = /^(?:[.,!?;:)](?![\p{L}\p{N}])|[\r\n]|$)/u;

/**
 * The text less some ranges, given in order, and less the blanks that they would leave doubled or stranded.
 *
 * @example
 * textWithout('you stupid cat', [{ start: 4, end: 10 }]); // 'you cat'
 */
export function textWithout(text: string, ranges: Span[]): string {
  const pieces = ranges.map(({ start }, index) => text.slice(ranges[index - 1]?.end ?? 0, start));
  pieces.push(text.slice(ranges.at(-1)?.end ?? 0));

  const kept = [pieces[0]];
  for (const [index, piece] of pieces.entries()) {
    if (index === 0) continue;
    const before = kept[kept.length - 1];
    const after = /^\s?$/.test(before.slice(-1)) ? piece.replace(/^[ \t]+/, '') : piece;
    if (after === '' && index < pieces.length - 1) continue;
    if (CLOSING.test(after) && before.endsWith(' ')) kept[kept.length - 1] = before.slice(0, -1);
    kept.push(after);
  }
  return kept.join('');
}
