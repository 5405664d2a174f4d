import { z } from 'zod';
import type { Passage } from '../contracts.js';
import { TermMatcher } from '../text/terms.js';
import { Tokenizer, type VocabularyToken } from '../text/tokenizer.js';

export const PADDING_WORD = '<pad>';
export const REPLACEMENT_WORD = '<id>';

const GRAM_LENGTHS = { min: 3, max: 4 };
const MAX_GRAM_CHARACTERS = 24;
const FNV = { offset: 0x811c9dc5, prime: 0x01000193 };

export const readerSchema = z.object({
  /** Checked as a whole: a check of each word would slow every start. */
  vocabulary: z.custom<string[]>((words) => Array.isArray(words) && words[0] === PADDING_WORD),
  /** Rows after the vocabulary's that hashed character n-grams share. One bucket is a plain unknown word. */
  buckets: z.int().positive(),
  /** Terms that are all read as one placeholder word. */
  replaced: z.array(z.string()).default([]),
});
export type ReaderSettings = z.infer<typeof readerSchema>;

export interface CnnPassage extends Passage {
  tokens: VocabularyToken[];
}

/** Turns text into rows of the embedding table, the same way in training and in serving. */
export class Reader {
  readonly tokenizer: Tokenizer;
  private readonly replaced?: TermMatcher;

  constructor(readonly settings: ReaderSettings) {
    this.tokenizer = new Tokenizer(settings.vocabulary);
    if (settings.replaced.length > 0) {
      this.replaced = new TermMatcher(settings.replaced.map((term) => this.tokenizer.tokenize(term)));
    }
  }

  get rows(): number {
    return this.settings.vocabulary.length + this.settings.buckets;
  }

  read(text: string): CnnPassage {
    const tokens = this.tokenizer.tokenize(text);
    for (const { from, to } of this.replaced?.find(tokens).reverse() ?? []) {
      const [{ start }, { end }] = [tokens[from], tokens[to - 1]];
      const id = this.tokenizer.idOf(REPLACEMENT_WORD);
      tokens.splice(from, to - from, {
        text: text.slice(start, end),
        start,
        end,
        word: REPLACEMENT_WORD,
        id,
      });
    }
    return { text, tokens };
  }

  /** The rows whose mean is the word's vector. */
  rowsOf({ word, id }: Pick<VocabularyToken, 'word' | 'id'>): number[] {
    return id > 0 ? [id] : this.gramRows(word);
  }

  /** FNV-1a over the UTF-16 units of each n-gram of `<word>`. */
  gramRows(word: string): number[] {
    const { vocabulary, buckets } = this.settings;
    if (buckets === 1) return [vocabulary.length];
    const marked = `<${word.slice(0, MAX_GRAM_CHARACTERS) || ' '}>`;
    const rows = [];
    for (let start = 0; start + GRAM_LENGTHS.min <= marked.length; start++) {
      let hash = FNV.offset;
      for (let length = 1; length <= GRAM_LENGTHS.max && start + length <= marked.length; length++) {
        hash = Math.imul(hash ^ marked.charCodeAt(start + length - 1), FNV.prime);
        if (length >= GRAM_LENGTHS.min) rows.push(vocabulary.length + ((hash >>> 0) % buckets));
      }
    }
    return rows;
  }
}
