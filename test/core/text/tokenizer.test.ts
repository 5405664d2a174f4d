import fc from 'fast-check';
import { TermMatcher } from '../../../core/text/terms.js';
import { Tokenizer } from '../../../core/text/tokenizer.js';

const known = `<pad> the a i you are an it do n't s is not idiot fool loser ass shit cunt hello stop fish naive
  istanbul too to assessment`;
const tokenizer = new Tokenizer(known.split(/\s+/));
const read = (text) => tokenizer.tokenize(text).map(({ word }) => word);

test.each([
  'You are an IDIOT!',
  'you_are_an_idiot',
  'you are an 1d10t',
  'you are an i d i o t',
  'you are an i.d.i.o.t.',
  'y o u  a r e  a n  i d i o t',
  'you are an idiooooot',
  'youuu are an id!ot',
  'you are an id*ot',
  'you are an idot',
  'you are an idoit',
  'Youare anidiot',
  'you аrе аn іdіоt',
  'you are an id\u200bio\u200bt',
  'you\u200bare\u200ban\u200bidiot',
  'ｙｏｕ are an 𝐢𝐝𝐢𝐨𝐭',
  'you are an ídi̷ö̸t',
  '**you** are _an_ ~~idiot~~',
  '<p class="x">you are <b>an</b>&nbsp;&#105;diot</p>',
  '[you are](https://example.com/a?b=c) an idiot www.example.com/fool',
  '<you are an idiot>',
  'you are <img src="a.png" alt="an idiot">',
])('%s reads as the plain words', (text) => {
  expect(read(text)).toEqual(['you', 'are', 'an', 'idiot']);
});

test.each([
  ['Scunthorpe shiitake 45s', ['scunthorpe', 'shiitake', '45s']],
  ['Anass Iare', ['anass', 'i', 'are']],
  ['ass\u00adess\u00adment', ['assessment']],
  ['a$$ $hit l0ser', ['ass', 'shit', 'loser']],
  ['stop!you @someone', ['stop', 'you', 'someone']],
  ['constructor __proto__ <script> =1+1', ['constructor', 'proto', 'script', '1', '1']],
  ['👩‍👩‍👧 naïve İstanbul ﬁsh :)', ['👩👩👧', 'naive', 'istanbul', 'fish', ':)']],
  ['你好', ['你', '好']],
  ['?!? \ud800', []],
])('%s', (text, words) => {
  expect(read(text)).toEqual(words);
});

test('contractions read the same whole or already split', () => {
  expect(read('It’s; don&#39;t')).toEqual(['it', 's', 'do', "n't"]);
  expect(read("it 's ; do n't")).toEqual(['it', 's', 'do', "n't"]);
});

test('tokens are ordered slices of any text', () => {
  const tricky = [
    '<b>',
    '<a title="',
    '">',
    '&amp;',
    '&#x1F600;',
    '&fjlig;',
    'http://x',
    '\u200b',
    "'s",
    "n't",
    ' ',
    'i',
    '*',
    '@',
  ];
  const pieces = fc.oneof(
    fc.constantFrom(...tricky, '\ud83d', '\r\n', 'idiot'),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30, size: 'max' }), (parts) => {
      const text = parts.join('');
      let previousEnd = 0;
      for (const token of tokenizer.tokenize(text)) {
        expect(token.start).toBeGreaterThanOrEqual(previousEnd);
        expect(token.end).toBeGreaterThan(token.start);
        expect(token.text).toBe(text.slice(token.start, token.end));
        previousEnd = token.end;
      }
    }),
    { seed: 3, numRuns: 3000 },
  );
});

test('the longest term wins, in any spelling', () => {
  const matcher = new TermMatcher(['an', 'an idiot', '?'].map((term) => tokenizer.tokenize(term)));
  expect(matcher.find(tokenizer.tokenize('an 1d10t is an'))).toEqual([
    { term: 1, from: 0, to: 2 },
    { term: 0, from: 3, to: 4 },
  ]);
});
