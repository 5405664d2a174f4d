import type { Manifest } from '../../core/manifest.js';
import type { Prediction } from '../../core/results.js';
import { excerpt, oneLine } from '../tables.js';

const BAR_WIDTH = 20;
const SCORE_WIDTH = 5;
const VERDICT_WIDTH = 22;

/** The labels. A text that the model cannot read must not look cleared. */
export function verdictOf({ labels, language }: Prediction): string {
  const notes = language.supported ? labels : [...labels, `unsupported language (${language.code})`];
  return oneLine(notes.join(', ')) || 'no labels';
}

export function predictionBars({ labels }: Manifest, result: Prediction): string {
  const width = Math.max(...labels.map(({ length }) => length));
  const bars = labels.map((label) => {
    const score = result.scores[label];
    return `  ${oneLine(label).padEnd(width)}  ${score.toFixed(3)}  ${'█'.repeat(Math.round(score * BAR_WIDTH))}`;
  });
  return [verdictOf(result), ...bars].map((line) => `${line.trimEnd()}\n`).join('');
}

export function predictionHeader({ labels }: Manifest): string {
  return lineOf(labels, labels.map(oneLine), 'labels', 'text');
}

export function predictionLines({ labels }: Manifest, texts: string[], results: Prediction[]): string {
  const lines = results.map((result, index) => {
    const scores = labels.map((label) => result.scores[label].toFixed(3));
    return lineOf(labels, scores, verdictOf(result), excerpt(texts[index]));
  });
  return lines.join('');
}

function lineOf(labels: string[], scores: string[], verdict: string, text: string): string {
  const cells = scores.map((score, index) => score.padStart(Math.max(SCORE_WIDTH, labels[index].length)));
  return `${cells.join('  ')}  ${verdict.padEnd(VERDICT_WIDTH)}  ${text}\n`;
}
