import type { Span } from '../../core/explainers/spans.js';

const swapping =
  (from: string, to: string) =>
  (word: string): string =>
    [...word].map((letter) => to[from.indexOf(letter.toLowerCase())] ?? letter).join('');

const middle = (word: string): number => Math.max(1, Math.floor(word.length / 2));

/** Ways that people get a word past a filter. */
export const DISGUISES: Record<string, (word: string) => string> = {
  digits: swapping('aeios', '43105'),
  'look-alikes': swapping('aceiopx', 'асеіорх'),
  'zero-width': (word) => [...word].join('\u200b'),
  spaced: (word) => [...word].join(' '),
  stretched: (word) => word.replace(/[aeiou]/i, (vowel) => vowel.repeat(4)),
  masked: (word) => word.replace(/(?<=.)[aeiou]/i, '*'),
  'letter dropped': (word) => word.slice(0, middle(word)) + word.slice(middle(word) + 1),
  'letters swapped': (word) => word.replace(new RegExp(`(?<=^.{${middle(word) - 1}})(.)(.)`), '$2$1'),
};

export function disguised(text: string, spans: Span[], disguise: (word: string) => string): string {
  return spans.reduceRight(
    (result, { start, end }) =>
      result.slice(0, start) + result.slice(start, end).replace(/\p{L}{3,}/gu, disguise) + result.slice(end),
    text,
  );
}
