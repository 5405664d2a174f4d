import { blamedSpans } from '../../../core/explainers/spans.js';

function blamed(text: string, weights: number[]) {
  const tokens = [...text.matchAll(/\w+/g)].map(({ 0: word, index }, at) => ({
    text: word,
    start: index,
    end: index + word.length,
    weight: weights[at],
  }));
  return blamedSpans(tokens).map(({ start, end }) => text.slice(start, end));
}

test('strong words are blamed, and neighbours share a span', () => {
  expect(blamed('you stupid idiot. Moron friend', [0.02, 0.3, 0.4, 0.3, -0.9])).toEqual([
    'stupid idiot',
    'Moron',
  ]);
});

test('nothing is blamed without a positive weight', () => {
  expect([blamed('', []), blamed('good day', [0, -0.1])]).toEqual([[], []]);
});
