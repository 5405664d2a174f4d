import { Random } from '../../core/random.js';

const FILLER =
  'the a my your this that page song game team is was seems very quite today again here and but we you'.split(
    ' ',
  );
export const INSULTS = ['idiot', 'moron', 'loser'];
export const SMALL_NETWORK = { dimensions: 16, widths: [2, 3], filtersPerWidth: 16 };

export function filler(random: Random) {
  return Array.from({ length: 3 + random.below(8) }, () => random.pick(FILLER));
}

export function withWords(random: Random, ...extra: string[]) {
  const words = filler(random);
  for (const word of extra) words.splice(random.below(words.length + 1), 0, word);
  return words.join(' ');
}

/** Made-up comments in which insults make a row toxic, and "martian" is only ever seen in toxic rows. */
export function biasedComments(count: number, seed = 1) {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, index) => {
    if (index % 4 > 0) return [withWords(random), 0];
    const words = random.pick([
      [random.pick(INSULTS)],
      [random.pick(INSULTS), 'martian'],
      ['martian', 'filth'],
    ]);
    return [withWords(random, ...words.slice(0, random.next() < 0.9 ? 2 : 1)), 1];
  });
}

export function csv(rows: unknown[][]) {
  return rows.map((row) => row.join(',')).join('\n');
}
