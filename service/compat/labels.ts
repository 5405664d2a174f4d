import { TOXICITY_LABELS } from '../../core/shipped.js';

/** The scores that the compatible routes read from their model. */
export const LABELS = TOXICITY_LABELS;

export type Scores = Record<string, number>;

/**
 * Perspective's TOXICITY. Most callers ask for nothing else, and a model may see hate or a threat in a text
 * that it does not call `toxic`. So it is the highest of the scores.
 *
 * @example
 * toxicityOf({ toxic: 0.2, identity_hate: 0.9 }); // 0.9
 */
export function toxicityOf(scores: Scores): number {
  return Math.max(...LABELS.map((label) => scores[label] ?? 0));
}
