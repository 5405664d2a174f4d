import { sum } from '../../core/collections.js';
import type { Manifest } from '../../core/manifest.js';
import { POSITIVE } from '../evaluation/metrics.js';
import { decisionOf, type Decision } from '../evaluation/scoring.js';

/** How many harmful texts get one label. */
export interface Detection {
  label: string;
  harmful: number;
  caught: number;
}

/** @param audited the other labels keep the model's own thresholds */
export function detectionsOf(
  manifest: Manifest,
  audited: Decision,
  scores: Float64Array[],
  targetsByLabel: Map<number, number[]>,
): Detection[] {
  return [...targetsByLabel].map(([label, targets]) => {
    const { flag } = label === audited.label ? audited : decisionOf(manifest, label);
    const harmful = scores.filter((_, row) => targets[row] >= POSITIVE);
    return { label: manifest.labels[label], harmful: harmful.length, caught: sum(harmful.map(flag)) };
  });
}
