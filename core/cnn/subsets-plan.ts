import { TOKENS_PER_BLOCK } from './subsets-blocks.js';
import { Lists, TupleSet } from './subsets-lists.js';

/** The most variants in a plan, and the most variants times blocks, which keeps a run to milliseconds. */
export const PLAN_SIZE = { variants: 5000, pieces: 60_000 };

// V8 folds a module's own constants into its loops, but not imported ones.
const BLOCK = TOKENS_PER_BLOCK;
const { variants: VARIANTS, pieces: PIECES } = PLAN_SIZE;
const CONTEXTS = VARIANTS * (BLOCK + 1);
/** Enough for PIECES, and leaves enough for CONTEXTS. */
const ROW_BITS = 16;
const BITS_SET = Uint8Array.from({ length: 1 << BLOCK }, (_, bits) => bits.toString(2).split('1').length - 1);

/** A window is the sum of its words, a piece the maximum of its windows, and a variant that of its pieces. */
export type Plan = Record<'windows' | 'pieces' | 'variants', Lists>;

/**
 * Lists once the work that variants share. A variant's piece of a block is its windows that end there. That
 * depends only on the block's pattern and on the context, which is the last few words kept before it. So
 * many variants have the same piece, and many pieces have the same window.
 */
export class Planner {
  private readonly windows: Lists;
  private readonly pieces = new Lists(PIECES, PIECES * BLOCK);
  private readonly variants = new Lists(VARIANTS, PIECES);
  private readonly contextOf = new Int32Array(VARIANTS);
  private readonly contextAfterWindow = new Int32Array(PIECES * BLOCK + 1);
  private contexts: TupleSet;
  private nextContexts: TupleSet;

  // For the current block. A piece's key is its context and its pattern, and 0 in a table means "not yet".
  private readonly keysByLength = Array.from({ length: BLOCK + 1 }, () => new Int32Array(VARIANTS));
  /** A piece's row, and above it the context that follows the piece. */
  private readonly pieceOfKey = new Int32Array(VARIANTS << BLOCK);
  private readonly windowAt = new Int32Array(CONTEXTS * BLOCK);

  constructor(maxWidth: number) {
    this.windows = new Lists(PIECES * BLOCK, PIECES * BLOCK * maxWidth);
    this.contexts = new TupleSet(CONTEXTS, maxWidth - 1);
    this.nextContexts = new TupleSet(CONTEXTS, maxWidth - 1);
  }

  /** The plan is valid until the next call. */
  plan(words: Int32Array, patterns: Uint8Array[], width: number): Plan {
    const { windows, pieces, variants } = this;
    windows.reset(1, width);
    windows.lengths[0] = width;
    pieces.reset(1, BLOCK);
    variants.reset(patterns[0].length, patterns.length);
    this.contexts.reset(width - 1, variants.count * (BLOCK + 1));
    this.contextOf.fill(this.contexts.add(windows.rows, 0));
    patterns.forEach((block, index) => this.addBlock(words.subarray(index * BLOCK), block));
    return { windows, pieces, variants };
  }

  private addBlock(words: Int32Array, patterns: Uint8Array): void {
    const { contextOf, keysByLength, pieceOfKey, contexts } = this;
    const counts = new Int32Array(BLOCK + 1);
    for (let variant = 0; variant < patterns.length; variant++) {
      const key = (contextOf[variant] << BLOCK) | patterns[variant];
      if (pieceOfKey[key] !== 0) continue;
      pieceOfKey[key] = 1;
      const length = BITS_SET[patterns[variant]];
      keysByLength[length][counts[length]++] = key;
    }

    // In order of length, since the lists in a step of the scan cost as much as the longest.
    const keys = keysByLength.map((list, length) => list.subarray(0, counts[length]));
    this.nextContexts.reset(this.windows.stride - 1, patterns.length * (BLOCK + 1));
    for (const list of keys) for (let at = 0; at < list.length; at++) this.addPiece(list[at], words);

    const { rows, lengths, stride } = this.variants;
    for (let variant = 0; variant < patterns.length; variant++) {
      const piece = pieceOfKey[(contextOf[variant] << BLOCK) | patterns[variant]];
      const row = piece & ((1 << ROW_BITS) - 1);
      const length = lengths[variant];
      contextOf[variant] = piece >>> ROW_BITS;
      rows[variant * stride + length] = row;
      // Row 0 is not counted, and the next piece takes its place.
      lengths[variant] = length + (-row >>> 31);
    }

    for (const list of keys) for (let at = 0; at < list.length; at++) pieceOfKey[list[at]] = 0;
    this.windowAt.fill(0, 0, contexts.size * BLOCK);
    [this.contexts, this.nextContexts] = [this.nextContexts, contexts];
  }

  private addPiece(key: number, words: Int32Array): void {
    const { pieces, windowAt, contextAfterWindow } = this;
    const start = pieces.count * BLOCK;
    let context = key >> BLOCK;
    let length = 0;
    for (let bits = key & ((1 << BLOCK) - 1); bits !== 0; bits &= bits - 1) {
      const token = 31 - Math.clz32(bits & -bits);
      const window = (windowAt[context * BLOCK + token] ||= this.addWindow(context, words[token]));
      pieces.rows[start + length++] = window;
      context = contextAfterWindow[window];
    }
    for (let at = length; at < BLOCK; at++) pieces.rows[start + at] = 0;
    pieces.lengths[pieces.count] = length;

    const next = this.nextContexts.add(this.contexts.tuples, context * (this.windows.stride - 1));
    this.pieceOfKey[key] = (next << ROW_BITS) | (length > 0 ? pieces.count++ : 0);
  }

  private addWindow(context: number, word: number): number {
    const { windows, contexts } = this;
    const reach = windows.stride - 1;
    const start = windows.count * windows.stride;
    for (let at = 0; at < reach; at++) windows.rows[start + at] = contexts.tuples[context * reach + at];
    windows.rows[start + reach] = word;
    windows.lengths[windows.count] = windows.stride;
    this.contextAfterWindow[windows.count] = contexts.add(windows.rows, start + 1);
    return windows.count++;
  }
}
