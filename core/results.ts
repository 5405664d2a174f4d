import type { Explanations } from './explainers/index.js';

export interface Language {
  /** ISO 639-1, or `und` when it is unknown. */
  code: string;
  supported: boolean;
}

export interface Prediction {
  scores: Record<string, number>;
  labels: string[];
  language: Language;
}

export interface ExplainedPrediction extends Prediction {
  explanations: Explanations;
}

export interface WeightedToken {
  text: string;
  start: number;
  end: number;
  weight: number;
}

/** What every method gives. */
export interface Explanation {
  label: string;
  tokens: WeightedToken[];
}

/** Eight decimals are past float32's precision near 1, and halve the size of a reply. */
export function rounded(value: number): number {
  return Math.round(value * 1e8) / 1e8 + 0;
}
