import { z } from 'zod';
import type { Token } from './contracts.js';
import type { ModelFile } from './model-file.js';
import { rounded, type Explanation, type WeightedToken } from './results.js';

const sectionSchema = z
  .object({ credit: z.string(), words: z.array(z.string()), polarities: z.array(z.number().min(-1).max(1)) })
  .refine(({ words, polarities }) => words.length === polarities.length, 'each word needs one polarity');

/** The model file's `lexicon` section. Words that it leaves out have polarity 0. */
export type LexiconSection = z.infer<typeof sectionSchema>;

/** Each word's polarity, from -1 (negative) to 1 (positive). */
export type Lexicon = Map<string, number>;

/** An explanation, with what a model that carries a lexicon adds to it. */
export type Polar<E extends Explanation> = Omit<E, 'tokens'> & {
  tokens: (WeightedToken & { polarity?: number })[];
  /** From -1 to 1: how far the weights' signs agree with the polarities. `null` when no polar word has weight. */
  coherence?: number | null;
};

export function lexiconOf(file: ModelFile): Lexicon | undefined {
  const section = file.section('lexicon', sectionSchema.optional());
  return section && new Map(section.words.map((word, index) => [word, section.polarities[index]]));
}

/** The sign that a positive word's effect on this score should have. */
export function leaningOf(label: string): number {
  if (/^neu/i.test(label)) return 0;
  return /^neg/i.test(label) ? -1 : 1;
}

/** @param leaning the sign that a positive word's weight should have */
export function withPolarities<E extends Explanation>(
  explanation: E,
  words: Token[],
  lexicon: Lexicon,
  leaning: number,
): Polar<E> {
  let [agreement, total] = [0, 0];
  const tokens = explanation.tokens.map((token, index) => {
    const polarity = lexicon.get(words[index].word) ?? 0;
    agreement += leaning * token.weight * polarity;
    total += Math.abs(leaning * token.weight * polarity);
    return { ...token, polarity };
  });
  return { ...explanation, tokens, coherence: total > 0 ? rounded(agreement / total) : null };
}
