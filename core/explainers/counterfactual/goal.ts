import { indexOfMax, type Manifest } from '../../manifest.js';

/** Where a score has to go. */
export interface Goal {
  /** 1 when the score has to fall, and -1 when it has to rise. */
  sign: number;
  /** The value to cross, for a text with these scores. */
  threshold(scores: Float64Array): number;
  isMet(scores: Float64Array): boolean;
}

/** Without a threshold from the caller, the goal is for the text to lose the label that it has. */
export function goalFor(manifest: Manifest, label: number, scores: Float64Array, threshold?: number): Goal {
  const crossing = (cut: number, sign: number): Goal => ({
    sign,
    threshold: () => cut,
    isMet: (now) => (sign > 0 ? now[label] < cut : now[label] >= cut),
  });

  // Both ends of a banded score are verdicts, so it crosses the nearest cut from whichever side it is on.
  if (manifest.bands && label === 0) {
    const nearness = manifest.bands.cuts.map((cut) => -Math.abs(cut - scores[label]));
    const cut = threshold ?? manifest.bands.cuts[indexOfMax(nearness)] ?? manifest.thresholds[label];
    return crossing(cut, scores[label] >= cut ? 1 : -1);
  }
  if (manifest.head === 'softmax' && threshold === undefined) {
    const bestRival = (now: Float64Array): number =>
      Math.max(0, ...now.filter((_, other) => other !== label));
    return { sign: 1, threshold: bestRival, isMet: (now) => now[label] < bestRival(now) };
  }
  return crossing(threshold ?? manifest.thresholds[label], 1);
}
