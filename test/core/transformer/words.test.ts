import fc from 'fast-check';
import { windowStarts } from '../../../core/transformer/windows.js';
import { keepWords, ownersOf, splitWords } from '../../../core/transformer/words.js';

const wordsOf = (text: string) => splitWords(text).map((token) => token.text);
const anyText = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'binary', maxLength: 3 }),
      fc.constantFrom(' ', '\r\n', "'", 'ab', '电影', '\ud800', '\u0301'),
    ),
  )
  .map((parts) => parts.join(''));

test.each([
  ["Isn't it nai\u0308ve?! 👩‍👩‍👧", ["Isn't", 'it', 'nai\u0308ve', '?!', '👩‍👩‍👧']],
  ['you_are idi\u200bot', ['you', '_', 'are', 'idi\u200bot']],
  ['我喜欢电影ok', ['我', '喜欢', '电影', 'ok']],
  [' \r\n', []],
])('splits %j', (text, words) => {
  expect(wordsOf(text)).toEqual(words);
});

test('words are slices of the text, and only white space lies between them', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const tokens = splitWords(text);
      for (const token of tokens) expect(text.slice(token.start, token.end)).toBe(token.text);
      expect(wordsOf(text).join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      expect(keepWords({ text, tokens }, () => true)).toBe(text);
    }),
    { seed: 1 },
  );
});

test.each([
  ['you are an idiot!', 'idiot', 'you are an!'],
  ['you are an idiot!', 'you', 'are an idiot!'],
  ['red,green', ',', 'red green'],
  ['我喜欢电影', '喜欢', '我电影'],
])('%j without %j is %j', (text, word, rest) => {
  const tokens = splitWords(text);
  expect(keepWords({ text, tokens }, (index) => tokens[index].text !== word)).toBe(rest);
});

test('a piece belongs to the words that it overlaps, or else to a neighbour', () => {
  const spans = [
    [0, 1],
    [1, 3],
    [4, 4],
    [5, 7],
    [7, 8],
  ];
  expect(ownersOf(spans, splitWords('ab,  cd\n'))).toEqual([[0], [0, 1], [2], [2], [2]]);
});

test('windows reach both ends, and each shares a quarter with the next', () => {
  fc.assert(
    fc.property(fc.nat(5000), fc.integer({ min: 6, max: 510 }), (pieces, size) => {
      const starts = windowStarts(pieces, size);
      expect([starts[0], starts.at(-1)]).toEqual([0, Math.max(0, pieces - size)]);
      starts
        .slice(1)
        .forEach((start, index) => expect(start - starts[index]).toBeLessThanOrEqual(0.75 * size));
    }),
    { seed: 1 },
  );
});
