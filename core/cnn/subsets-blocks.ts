import { chunks } from '../collections.js';
import type { Subsets } from '../contracts.js';
import type { Projected } from './projection-table.js';
import type { Narrowed } from './subsets-filters.js';

/** More gives a variant fewer pieces, but fewer variants share each piece. */
export const TOKENS_PER_BLOCK = 6;

/** A text with a table of its own. */
export interface BlockedText {
  /** [words, columns]. Row 0 is the padding. */
  projections: Float32Array;
  /** [blocks, TOKENS_PER_BLOCK]: rows of `projections`. */
  words: Int32Array;
}

/**
 * Copies a text's projections out of the shared table. After the text come its padding and one made-up word,
 * whose window is worth the floor `max(0, -bias)` to each filter. With that window always competing, a
 * filter's activation is its maximum plus its bias, and the graph needs no ReLU.
 *
 * @param stride the length of a row of the shared table
 */
export function blockedText(
  { layout, biases, sources }: Narrowed,
  { projections, rows: [rows] }: Projected,
  stride: number,
): BlockedText {
  const { columns, padding, filtersPerWidth, columnOf, widthOf } = layout;
  const wordOf = new Map([...new Set([0, ...rows])].map((row, word) => [row, word]));
  const floorWord = wordOf.size;

  const own = new Float32Array((floorWord + 1) * columns);
  for (const [row, word] of wordOf) {
    for (let column = 0; column < columns; column++)
      own[word * columns + column] = projections[row * stride + sources[column]];
  }
  for (const [filter, bias] of biases.entries()) {
    own[floorWord * columns + columnOf[filter] + (widthOf[filter] - 1) * filtersPerWidth] = Math.max(
      0,
      -bias,
    );
  }

  const words = new Int32Array(Math.ceil((rows.length + padding + 1) / TOKENS_PER_BLOCK) * TOKENS_PER_BLOCK);
  words.set(rows.map((row) => wordOf.get(row)!));
  words[rows.length + padding] = floorWord;
  return { projections: own, words };
}

/** [blocks, variants]: a bit for each token that is kept. The padding and the floor always are. */
export function patternsOf({ featureOf, features, masks }: Subsets, padding: number): Uint8Array[] {
  const variants = masks.length / features;
  const length = featureOf.length + padding + 1;
  const all = new Uint8Array(Math.ceil(length / TOKENS_PER_BLOCK) * variants);
  return chunks([...Array(length).keys()], TOKENS_PER_BLOCK).map((tokens, index) => {
    const block = all.subarray(index * variants, (index + 1) * variants);
    const real = featureOf.subarray(tokens[0], tokens[0] + tokens.length);
    const always = (1 << tokens.length) - (1 << real.length);
    for (let variant = 0, row = 0; variant < variants; variant++, row += features) {
      let pattern = always;
      for (let bit = 0; bit < real.length; bit++) pattern |= masks[row + real[bit]] << bit;
      block[variant] = pattern;
    }
    return block;
  });
}
