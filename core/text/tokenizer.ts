import type { Token } from '../contracts.js';
import { Typos } from './typos.js';
import { withoutMarkup } from './markup.js';
import { joinFragments, normalize, respell, type RankOf } from './spelling.js';

export interface VocabularyToken extends Token {
  /** The word's row in the vocabulary, or 0 when it is unknown. */
  id: number;
}

/** A class, because V8 takes literals that outlive one collection for long-lived, and then makes them all slowly. */
class FoundToken implements VocabularyToken {
  end: number;

  constructor(
    public text: string,
    public start: number,
    public word: string,
    public id: number,
  ) {
    this.end = start + text.length;
  }
}

// Scripts written without spaces are read one character at a time.
const IDEOGRAPH = '[\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}]';
const LETTER = `[[\\p{Alphabetic}\\p{N}]--${IDEOGRAPH}]`;
const LETTERS = `${LETTER}[${LETTER}\\p{M}]*`;
const WORD = `[$@]?${LETTERS}(?:(?:['’]|[$@*!#\\p{Cf}]+)${LETTERS})*(?:\\$+|(?<=(?:^|\\s)\\p{L}{1,2})\\*{2,})?`;
const PICTURE = '\\p{Extended_Pictographic}[\\p{Variation_Selector}\\p{Emoji_Modifier}]*';
const EMOJI = `${PICTURE}(?:\\u200d${PICTURE})*|\\p{Regional_Indicator}{2}`;
const EMOTICON = '(?:[:;]-?[\\(\\)DP]|<3)(?![\\p{L}\\p{N}])';
const PIECE = new RegExp(`${WORD}|${EMOJI}|${EMOTICON}|${IDEOGRAPH}`, 'gv');

const PLAIN_WORD = /^[a-zA-Z]+$/;
const CLITIC = /(?<=.)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$/i;
const BETWEEN_SYMBOLS = /[^$@*!#'’]+/g;
const VISIBLE = /\P{Cf}+/gu;
const SPACED_LETTER = /^\p{Alphabetic}$/u;
const LETTER_GAP = /^[^,'’\n]{1,3}$/;
const MIN_SPACED_LETTERS = 3;

/** Splits text into words, reads through disguised spelling, and keeps each word's true offsets. */
export class Tokenizer {
  private readonly ids = new Map<string, number>();
  private readonly typos: Typos;
  readonly idOf: RankOf = (word) => this.ids.get(word) ?? 0;

  /** @param vocabulary most frequent first, after the padding at index 0. With none, words stay as written. */
  constructor(readonly vocabulary: string[]) {
    // V8 looks at a bucket's newest entry first, so the frequent words go in last.
    for (let id = vocabulary.length - 1; id >= 0; id--) this.ids.set(vocabulary[id], id);
    this.typos = new Typos(vocabulary, this.idOf);
  }

  tokenize(source: string): VocabularyToken[] {
    const { text, origins } = withoutMarkup(source);
    const found: VocabularyToken[] = [];
    let singles = 0;
    let mayBeSpaced = false;
    PIECE.lastIndex = 0;
    for (let match = PIECE.exec(text); match; match = PIECE.exec(text)) {
      const piece = match[0];
      const word = piece.toLowerCase();
      const id = this.ids.get(word) ?? 0;
      if (id > 0 || (this.ids.size === 0 && PLAIN_WORD.test(piece))) {
        found.push(new FoundToken(piece, match.index, word, id));
      } else {
        this.readUnknown(piece, match.index, found);
      }
      singles = piece.length === 1 ? singles + 1 : 0;
      mayBeSpaced ||= singles >= MIN_SPACED_LETTERS;
    }

    const tokens = mayBeSpaced ? this.joinSpacedLetters(found, text) : found;
    if (!origins) return tokens;
    for (const token of tokens) {
      token.start = origins[token.start];
      token.end = origins[token.end];
      token.text = source.slice(token.start, token.end);
    }
    return tokens;
  }

  private token(text: string, start: number, word: string): VocabularyToken {
    return new FoundToken(text, start, word, this.idOf(word));
  }

  private readUnknown(piece: string, start: number, tokens: VocabularyToken[]): void {
    const clitic = CLITIC.exec(piece);
    if (clitic) {
      this.readWord(piece.slice(0, clitic.index), start, tokens);
      // Corpora that arrive already split write "it 's" and "do n't", which scan to these same words.
      tokens.push(this.token(clitic[0], start + clitic.index, normalize(clitic[0]).replace(/^'/, '')));
    } else {
      this.readWord(piece, start, tokens);
    }
  }

  private readWord(piece: string, start: number, tokens: VocabularyToken[]): void {
    const word = normalize(piece);
    const known = this.ids.has(word) ? word : (respell(word, this.idOf) ?? this.typos.correct(word));
    const split = PLAIN_WORD.test(piece) ? this.gluedParts : this.knownParts;
    const parts = known ? undefined : split.call(this, piece, start);
    if (parts) for (const part of parts) tokens.push(part);
    else tokens.push(this.token(piece, start, known ?? word));
  }

  private gluedParts(piece: string, start: number): VocabularyToken[] | undefined {
    const at = this.typos.missingSpace(piece);
    if (at === undefined) return undefined;
    const parts = [piece.slice(0, at), piece.slice(at)];
    return parts.map((part, index) => this.token(part, start + index * at, part.toLowerCase()));
  }

  /** Symbols or invisible characters may join whole words: "stop!you", "@name". */
  private knownParts(piece: string, start: number): VocabularyToken[] | undefined {
    const partsBy = (pattern: RegExp): VocabularyToken[] =>
      [...piece.matchAll(pattern)].map((part) => this.token(part[0], start + part.index, normalize(part[0])));
    const visible = partsBy(VISIBLE);
    const parts = visible.length > 1 ? this.joined(visible, piece, start) : partsBy(BETWEEN_SYMBOLS);
    // One unknown name must not hide the words that are glued to it.
    const known = parts.filter(({ id }) => id > 0).length;
    return parts.length === 1 || known > parts.length / 2 ? parts : undefined;
  }

  private joinSpacedLetters(tokens: VocabularyToken[], text: string): VocabularyToken[] {
    const isLetter = ({ text }: Token): boolean => text.length <= 2 && SPACED_LETTER.test(text);
    const continues = (at: number): boolean =>
      at < tokens.length &&
      isLetter(tokens[at - 1]) &&
      isLetter(tokens[at]) &&
      LETTER_GAP.test(text.slice(tokens[at - 1].end, tokens[at].start));
    const result: VocabularyToken[] = [];
    for (let from = 0; from < tokens.length;) {
      let to = from + 1;
      while (continues(to)) to++;
      const run = tokens.slice(from, to);
      for (const word of run.length < MIN_SPACED_LETTERS ? run : this.joined(run, text, 0)) result.push(word);
      from = to;
    }
    return result;
  }

  /** @param text holds the fragments, and itself starts at `offset` */
  private joined(fragments: VocabularyToken[], text: string, offset: number): VocabularyToken[] {
    const words = fragments.map(({ word }) => word);
    return joinFragments(words, this.idOf).map((end, index, ends) => {
      const first = ends[index - 1] ?? 0;
      const { start } = fragments[first];
      const written = text.slice(start - offset, fragments[end - 1].end - offset);
      return this.token(written, start, words.slice(first, end).join(''));
    });
  }
}
