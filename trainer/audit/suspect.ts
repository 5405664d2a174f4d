import type { Detection } from './detection.js';

export interface Suspect {
  word: string;
  /** The sum of its attributions in false positives, times the square of its least likely harmless share. */
  suspicion: number;
  /** False positives in which it takes a good part of the blame. */
  falsePositives: number;
  /** Of those, the ones that pass when it is deleted. */
  cleared: number;
  /** Rightly flagged rows that pass when it is deleted: what ignoring the word would cost. */
  lost: number;
  /** The same for the harmful templates, which cover kinds of harm that the data may lack. */
  lostTemplates: number;
  /** Rows that hold it, by their true label. */
  harmlessRows: number;
  harmfulRows: number;
  /** Whether the evidence is enough to make it neutral. */
  recommended: boolean;
  examples: { line: number; score: number; text: string }[];
}

export interface Suspects {
  rows: number;
  falsePositives: number;
  /** For each label that the data has. */
  detections: Detection[];
  /** The most suspect first. */
  words: Suspect[];
}
