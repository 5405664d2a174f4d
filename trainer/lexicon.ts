import { nameOf, quoted, readBlocks, rowError } from '../core/data/lines.js';
import { InputError } from '../core/errors.js';
import type { Lexicon, LexiconSection } from '../core/lexicon.js';
import { normalize } from '../core/text/spelling.js';

const CREDIT =
  'SentiWordNet 3.0 (Baccianella, Esuli and Sebastiani 2010), CC BY-SA 3.0, averaged over the senses of each word';
const FORM = 'POS, ID, PosScore, NegScore and SynsetTerms (such as good#1), separated by tabs';
const STRONG_POLARITY = 0.5;
const MIN_LEMMA_LENGTH = 3;

/** English's regular inflections. A restored "e" comes first, so that "hoped" is "hope" and not "hop". */
const INFLECTIONS: [ending: RegExp, replacement: string][] = [
  [/s$/, ''],
  [/i(?:es|ed|er|est)$/, 'y'],
  [/(?:ed|ing|er|est)$/, 'e'],
  [/(?:es|ed|ing|er|est)$/, ''],
  [/(.)\1(?:ed|ing|er|est)$/, '$1'],
];

interface Sense {
  word: string;
  /** 1 is the word's commonest sense as this part of speech. */
  rank: number;
  polarity: number;
}

/**
 * Reads SentiWordNet 3.0, plain or gzipped. A word's polarity is the mean of PosScore - NegScore over its
 * senses, each weighted by 1 / its rank.
 *
 * @example
 * (await readLexicon('SentiWordNet_3.0.0.txt')).get('awful'); // below 0
 */
export async function readLexicon(path: string): Promise<Lexicon> {
  const totals = new Map<string, { sum: number; weight: number }>();
  for await (const { lines, first } of readBlocks(path)) {
    for (const [index, line] of lines.entries()) {
      if (/^\s*(?:#|POS\s|$)/i.test(line)) continue;
      const senses = sensesOf(line);
      if (!senses) {
        throw rowError(path, first + index, `${quoted(line.trim())} is not a SentiWordNet row: ${FORM}.`);
      }
      for (const { word, rank, polarity } of senses) {
        const { sum, weight } = totals.get(word) ?? { sum: 0, weight: 0 };
        totals.set(word, { sum: sum + polarity / rank, weight: weight + 1 / rank });
      }
    }
  }
  if (totals.size === 0) throw new InputError(`${nameOf(path)} has no SentiWordNet rows: ${FORM}.`);
  return new Map([...totals].map(([word, { sum, weight }]) => [word, sum / weight]));
}

function sensesOf(line: string): Sense[] | undefined {
  const [, , positive, negative, terms] = line.split('\t').map((cell) => cell.trim());
  const isScore = (cell: string): boolean => cell !== '' && Number(cell) >= 0 && Number(cell) <= 1;
  if (!terms || !isScore(positive) || !isScore(negative)) return undefined;
  const matches = terms.split(/ +/).map((term) => /^(.+)#([1-9]\d*)$/.exec(term));
  if (!matches.every((match) => match !== null)) return undefined;
  return matches.map(([, term, rank]) => ({
    word: normalize(term).replaceAll('_', ' '),
    rank: Number(rank),
    polarity: Number(positive) - Number(negative),
  }));
}

/** A word that the lexicon lacks has its lemma's polarity. */
function polarityOf(lexicon: Lexicon, word: string): number {
  const lemmas = INFLECTIONS.map(([ending, replacement]) => word.replace(ending, replacement));
  const forms = [word, ...lemmas.filter(({ length }) => length >= MIN_LEMMA_LENGTH)];
  return forms.map((form) => lexicon.get(form)).find((polarity) => polarity !== undefined) ?? 0;
}

/** What a model file keeps of the lexicon: the polar words of its vocabulary, to three decimals. */
export function lexiconSection(lexicon: Lexicon, vocabulary: string[]): LexiconSection {
  const polar = vocabulary
    .map((word) => ({ word, polarity: Number(polarityOf(lexicon, word).toFixed(3)) }))
    .filter(({ polarity }) => polarity !== 0);
  return {
    credit: CREDIT,
    words: polar.map(({ word }) => word),
    polarities: polar.map(({ polarity }) => polarity),
  };
}

/** The strongly polar words of a vocabulary, for signed priors. */
export function polarWords(
  lexicon: Lexicon,
  vocabulary: string[],
): { positive: string[]; negative: string[] } {
  return {
    positive: vocabulary.filter((word) => polarityOf(lexicon, word) >= STRONG_POLARITY),
    negative: vocabulary.filter((word) => polarityOf(lexicon, word) <= -STRONG_POLARITY),
  };
}
