import { sum } from '../collections.js';
import { indexOfMax, type Manifest } from '../manifest.js';

/** The least share of a window that the next one reads again, so that no sentence is only seen cut in two. */
const OVERLAP = 1 / 4;

/** Where each window of `size` pieces starts. All are full, and they are spread evenly. */
export function windowStarts(pieces: number, size: number): number[] {
  if (pieces <= size) return [0];
  const gaps = Math.ceil((pieces - size) / Math.max(1, Math.floor(size * (1 - OVERLAP))));
  return Array.from({ length: gaps + 1 }, (_, index) => Math.floor((index * (pieces - size)) / gaps));
}

/**
 * How much each window counts towards a text's score for one label. An insult anywhere must flag the text,
 * so the worst window decides alone. Classes that flag nothing, such as sentiments, are averaged.
 */
export function windowShares(
  windows: Float64Array[],
  label: number,
  head: Manifest['head'],
  flags: number[],
): number[] {
  const deciding = head === 'sigmoid' ? [label] : flags;
  if (deciding.length === 0) return windows.map(() => 1 / windows.length);
  const worst = indexOfMax(windows.map((scores) => sum(deciding.map((index) => scores[index]))));
  return windows.map((_, index) => (index === worst ? 1 : 0));
}
