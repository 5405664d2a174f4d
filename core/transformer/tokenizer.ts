import { BPE, Tokenizer, type Encoding } from 'tokenizers';
import { InputError, messageOf } from '../errors.js';

/** A text's word pieces, without the special tokens that frame a sequence. */
export interface Pieces {
  ids: number[];
  /** The start and end of each piece, in UTF-16 units. */
  spans: number[][];
}

/** Hugging Face's own tokenizer: the same native code that the Python pipeline calls. */
export class PieceTokenizer {
  private constructor(
    private readonly native: Tokenizer,
    /** The special tokens before and after the pieces of a sequence. */
    readonly prefix: number[],
    readonly suffix: number[],
  ) {}

  /** @param definition the contents of `tokenizer.json` */
  static async open(definition: object): Promise<PieceTokenizer> {
    try {
      // Saved tokenizers often keep the last call's padding and truncation.
      const native = Tokenizer.fromString(JSON.stringify({ ...definition, padding: null, truncation: null }));
      const sample: Encoding = await native.encode('a');
      const [ids, special] = [sample.getIds(), sample.getSpecialTokensMask()];
      return new PieceTokenizer(
        native,
        ids.slice(0, special.indexOf(0)),
        ids.slice(special.lastIndexOf(0) + 1),
      );
    } catch (error) {
      throw new InputError(`The tokenizer cannot be loaded: ${messageOf(error)}`);
    }
  }

  get size(): number {
    return this.native.getVocabSize(true);
  }

  idOf(piece: string): number | undefined {
    return this.native.tokenToId(piece) ?? undefined;
  }

  async ids(text: string): Promise<number[]> {
    return (await this.encode(text)).getIds();
  }

  async pieces(text: string): Promise<Pieces> {
    const encoding = await this.encode(text);
    // The library counts code points.
    const offsets = [0];
    for (const character of text) offsets.push(offsets.at(-1)! + character.length);
    return {
      ids: encoding.getIds(),
      spans: encoding.getOffsets().map((span) => span.map((at) => offsets[at])),
    };
  }

  /** The text of some pieces. Special tokens, such as the unknown one, have none. */
  async decode(ids: number[]): Promise<string> {
    return (await this.native.decode(ids, true)).trim();
  }

  framed(ids: number[]): number[] {
    return [...this.prefix, ...ids, ...this.suffix];
  }

  /** A maker of valid sequences of any length, for trial runs. */
  async sampler(): Promise<(length: number) => number[]> {
    const [id] = await this.ids('a');
    return (length) => this.framed(Array(length - this.framed([]).length).fill(id));
  }

  checkFits(rows: number): void {
    if (this.size > rows) {
      throw new InputError(
        `The tokenizer has ${this.size} pieces, but the graph has embeddings for ${rows}. They are not from one model.`,
      );
    }
  }

  /** The garbage collector does not see the vocabulary's memory, and would be slow to free it. */
  release(): void {
    this.native.setModel(BPE.empty());
  }

  private encode(text: string): Promise<Encoding> {
    return this.native.encode(text, null, { addSpecialTokens: false });
  }
}
