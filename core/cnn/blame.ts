import type { Layout } from './weights.js';
import { firstWinner, type Searched } from './windows.js';

/** For each place, the next that holds the same word, or 0. */
function nextRepeats(padded: Int32Array): number[] {
  const next = Array<number>(padded.length);
  const seenAt = new Map<number, number>();
  for (let at = padded.length - 1; at >= 0; at--) {
    next[at] = seenAt.get(padded[at]) ?? 0;
    seenAt.set(padded[at], at);
  }
  return next;
}

/**
 * For each place of the padded text: each filter's mean gradient, times what the word adds to the filter's
 * winning window. Repeats of that window tie with it, and share equally.
 */
export function blame(
  layout: Layout,
  searched: Searched,
  projections: Float32Array,
  gradients: Float64Array,
): Float64Array {
  const { columns, filtersPerWidth, widthOf, columnOf } = layout;
  const { padded } = searched;
  const next = nextRepeats(padded);
  const weights = new Float64Array(padded.length);
  const winners: number[] = [];
  for (let filter = 0; filter < gradients.length; filter++) {
    if (gradients[filter] === 0) continue;
    const width = widthOf[filter];
    const first = (winners[0] = firstWinner(searched, filter));
    let count = 1;
    for (let start = next[first]; start > 0 && start + width <= padded.length; start = next[start]) {
      let same = 1;
      while (same < width && padded[start + same] === padded[first + same]) same++;
      if (same === width) winners[count++] = start;
    }
    for (let offset = 0; offset < width; offset++) {
      const added =
        projections[padded[first + offset] * columns + columnOf[filter] + offset * filtersPerWidth];
      const share = (gradients[filter] * added) / count;
      for (let winner = 0; winner < count; winner++) weights[winners[winner] + offset] += share;
    }
  }
  return weights;
}
