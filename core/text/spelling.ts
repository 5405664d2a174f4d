import unhomoglyph from 'unhomoglyph';

/** A word's place in a vocabulary, most frequent first, or 0 when it is unknown. */
export type RankOf = (word: string) => number;

const ALPHABET = [...'abcdefghijklmnopqrstuvwxyz'];
const STAND_INS = new Map(
  Object.entries({
    0: 'o',
    1: 'il',
    3: 'e',
    4: 'a',
    5: 's',
    7: 't',
    8: 'b',
    9: 'g',
    '@': 'a',
    $: 's',
    '!': 'i',
  }),
);
const MAX_READINGS = 64;
const MAX_RUNS = 24;
const MAX_WORD_LENGTH = 24;
const RUN = /(.)\1*/gu;
const NUMBER_WITH_UNIT = /^\$?\d+[a-z]{0,2}$/;
const MAY_DISGUISE = /[^a-z]|(.)\1/;
const ASCII = /^[ -~]*$/;
const DECORATION = /[\p{Cf}\p{Variation_Selector}\p{Emoji_Modifier}]|(?<=[a-z\d])\p{M}+/giu;

/** Folds case, width, ligatures and accents on Latin letters, and drops invisible characters. */
export function normalize(text: string): string {
  if (ASCII.test(text)) return text.toLowerCase();
  return text.normalize('NFKD').replace(DECORATION, '').replaceAll('’', "'").toLowerCase().normalize('NFC');
}

/** Spellings that no dictionary holds: stretched, or Latin letters mixed with something else. */
export function looksDisguised(word: string): boolean {
  const isStretched = /(\p{L})\1\1/u.test(word) && new Set(word).size > 1;
  return isStretched || (/[a-z]/.test(word) && /[^a-z']/.test(word));
}

function lettersFor(character: string): string[] {
  if (character === '*' || character === '#') return ALPHABET;
  if (ASCII.test(character)) return [...(STAND_INS.get(character) ?? character)];
  const twins = [character, character.toUpperCase()].map((form) => unhomoglyph(form).toLowerCase());
  const latin = new Set(twins.filter((twin) => ALPHABET.includes(twin)));
  return latin.size > 0 ? [...latin] : [character];
}

/** The most frequent known word that `word` may disguise by look-alikes, digits, a mask or stretching. */
export function respell(word: string, rankOf: RankOf): string | undefined {
  if (NUMBER_WITH_UNIT.test(word) || !MAY_DISGUISE.test(word)) return undefined;
  const runs = word.match(RUN) ?? [];
  if (runs.length > MAX_RUNS) return undefined;

  let readings = [''];
  for (const run of runs) {
    const characters = [...run];
    const letters = lettersFor(characters[0]);
    // Two masked letters in a row fit too many words to guess.
    if (letters === ALPHABET && characters.length > 1) return undefined;
    const endings = characters.length > 1 ? letters.flatMap((letter) => [letter, letter + letter]) : letters;
    readings =
      endings.length === 1
        ? readings.map((start) => start + endings[0])
        : readings.flatMap((start) => endings.map((ending) => start + ending)).slice(0, MAX_READINGS);
  }
  const known = readings.filter((reading) => reading !== word && rankOf(reading) > 0);
  return known.sort((a, b) => rankOf(a) - rankOf(b))[0];
}

/**
 * Groups fragments into the likeliest known words, taking a word's probability as inverse to its rank.
 * Returns each group's end. A fragment that fits no word stays alone.
 */
export function joinFragments(fragments: string[], rankOf: RankOf): number[] {
  const unknownCost = Math.log(1e9);
  const costs = new Float64Array(fragments.length + 1).fill(Infinity, 1);
  const starts = new Int32Array(fragments.length + 1);
  for (let start = 0; start < fragments.length; start++) {
    let word = '';
    for (let end = start + 1; end <= fragments.length && word.length < MAX_WORD_LENGTH; end++) {
      word += fragments[end - 1];
      const rank = rankOf(word);
      if (rank === 0 && end > start + 1) continue;
      const cost = costs[start] + (rank > 0 ? Math.log(10 * rank) : unknownCost);
      if (cost < costs[end]) [costs[end], starts[end]] = [cost, start];
    }
  }
  const ends = [];
  for (let end = fragments.length; end > 0; end = starts[end]) ends.push(end);
  return ends.reverse();
}
