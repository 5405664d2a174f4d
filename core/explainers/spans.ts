import type { WeightedToken } from '../results.js';

/** A token is blamed when its weight reaches this share of the largest. Chosen by F1 on spans-train. */
const SHARE_OF_LARGEST = 0.35;

export interface Span {
  start: number;
  end: number;
}

/**
 * The ranges of a text to blame for its score, in order. Blamed words with at most one character between
 * them share a range. There are none when no weight is positive.
 *
 * @example
 * blamedSpans(result.explanations.ig.tokens); // [{ start: 11, end: 16 }]
 */
export function blamedSpans(tokens: WeightedToken[]): Span[] {
  const largest = tokens.reduce((most, { weight }) => Math.max(most, weight), 0);
  const spans: Span[] = [];
  for (const { start, end, weight } of tokens) {
    if (weight <= 0 || weight < largest * SHARE_OF_LARGEST) continue;
    const last = spans.at(-1);
    if (last && start - last.end <= 1) last.end = end;
    else spans.push({ start, end });
  }
  return spans;
}
