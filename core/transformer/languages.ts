import { detectLanguage } from '../language.js';
import type { PieceTokenizer } from './tokenizer.js';

const SAMPLES = 40;
const PIECES_PER_SAMPLE = 100;
/** Samples of rare pieces are often taken for a neighbouring language. */
const MAJORITY = 0.7;
/** Only multilingual vocabularies and a few English ones are this large, and the detector cannot tell a mixture. */
const MULTILINGUAL_SIZE = 100_000;

/** The language of a vocabulary, or none if it mixes several. A config does not say. */
export async function languagesOf(tokenizer: PieceTokenizer): Promise<string[]> {
  const votes: string[] = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const first = Math.floor((sample * tokenizer.size) / SAMPLES);
    const pieces = await Promise.all(
      Array.from({ length: PIECES_PER_SAMPLE }, (_, index) => tokenizer.decode([first + index])),
    );
    const words = pieces.filter((piece) => /^[\p{L}\p{M}]+$/u.test(piece));
    const language = words.length > 0 && (await detectLanguage(words.join(' ')));
    if (language) votes.push(language);
  }
  const candidates = tokenizer.size < MULTILINGUAL_SIZE ? [...new Set(votes)] : ['en'];
  return candidates.filter(
    (language) => votes.filter((vote) => vote === language).length > MAJORITY * votes.length,
  );
}
