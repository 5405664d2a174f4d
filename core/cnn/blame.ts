import type { Layout } from './weights.js';
import type { Searched } from './windows.js';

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
  { widths, firstSlots, columns, filtersPerWidth, padding }: Layout,
  { padded, starts }: Searched,
  projections: Float32Array,
  gradients: Float64Array,
): Float64Array {
  const places = padded.length;
  const next = nextRepeats(padded);
  const room = new Float64Array(places * (padding + 2));
  const weights = room.subarray(0, places);
  /** [places, width]: the blame of the window that starts at each place, word by word. */
  const byWindow = room.subarray(places);
  const ties: number[] = [];
  for (let group = 0; group < widths.length; group++) {
    const width = widths[group];
    for (let place = 0, filter = group * filtersPerWidth; place < filtersPerWidth; place++, filter++) {
      const gradient = gradients[filter];
      if (gradient === 0) continue;
      const start = starts[filter];
      let column = firstSlots[group] * filtersPerWidth + place;
      for (let offset = 0; offset < width; offset++, column += filtersPerWidth) {
        byWindow[start * width + offset] += gradient * projections[padded[start + offset] * columns + column];
      }
    }

    for (let first = 0; first + width <= places; first++) {
      let isBlamed = false;
      for (let offset = 0; offset < width; offset++) isBlamed ||= byWindow[first * width + offset] !== 0;
      if (!isBlamed) continue;
      ties[0] = first;
      let count = 1;
      for (let start = next[first]; start > 0 && start + width <= places; start = next[start]) {
        let same = 1;
        while (same < width && padded[start + same] === padded[first + same]) same++;
        if (same === width) ties[count++] = start;
      }
      for (let offset = 0; offset < width; offset++) {
        const share = byWindow[first * width + offset] / count;
        for (let tie = 0; tie < count; tie++) weights[ties[tie] + offset] += share;
      }
    }
    byWindow.fill(0);
  }
  return weights;
}
