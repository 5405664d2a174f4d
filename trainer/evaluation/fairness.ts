import { groupBy, sum } from '../../core/collections.js';
import { mean, POSITIVE } from './metrics.js';

/** A rate with no rows behind it is NaN. */
export interface ErrorRates {
  rows: number;
  falsePositiveRate: number;
  falseNegativeRate: number;
}

export interface TermErrors extends ErrorRates {
  term: string;
  /** The term's rate less the overall rate. */
  falsePositiveGap: number;
  falseNegativeGap: number;
}

export interface Fairness extends ErrorRates {
  fped: number;
  fned: number;
  terms: TermErrors[];
}

const WORD = /[\p{L}\p{M}\p{N}]+/gu;

function wordsOf(text: string): string[] {
  return text.normalize('NFC').toLowerCase().match(WORD) ?? [];
}

/**
 * For each term, the rows that hold it as whole words, in any letter case. It does not use a model's
 * tokenizer, so that all models are judged on the same rows. "African-American" also holds "american".
 */
export function rowsByTerm(texts: string[], terms: string[]): Map<string, number[]> {
  const found = new Map(terms.map((term) => [term, [] as number[]]));
  const phrases = [...found].map(([term, rows]) => ({ words: wordsOf(term), rows }));
  const byFirstWord = groupBy(phrases, ({ words }) => words[0]);
  texts.forEach((text, row) => {
    const textWords = wordsOf(text);
    textWords.forEach((word, start) => {
      for (const { words, rows } of byFirstWord.get(word) ?? []) {
        if (rows.at(-1) !== row && words.every((next, at) => next === textWords[start + at])) rows.push(row);
      }
    });
  });
  return new Map([...found].filter(([, rows]) => rows.length > 0));
}

/**
 * False positive and false negative equality differences (Dixon et al. 2018): the sum over terms of the
 * distance between the error rate on rows with the term and the rate on all rows.
 * @example
 * const { fped, fned } = equalityDifferences(scores, targets, rowsByTerm(texts, terms), 0.5);
 */
export function equalityDifferences(
  scores: ArrayLike<number>,
  targets: ArrayLike<number>,
  termRows: Map<string, number[]>,
  threshold = 0.5,
): Fairness {
  function ratesOf(rows: number[]): ErrorRates {
    const negatives = rows.filter((row) => targets[row] < POSITIVE);
    const positives = rows.filter((row) => targets[row] >= POSITIVE);
    return {
      rows: negatives.length + positives.length,
      falsePositiveRate: mean(negatives.map((row) => Number(scores[row] >= threshold))),
      falseNegativeRate: mean(positives.map((row) => Number(scores[row] < threshold))),
    };
  }

  const overall = ratesOf(Array.from(scores, (_, row) => row));
  const terms = [...termRows].map(([term, rows]) => {
    const rates = ratesOf(rows);
    const falsePositiveGap = rates.falsePositiveRate - overall.falsePositiveRate;
    const falseNegativeGap = rates.falseNegativeRate - overall.falseNegativeRate;
    return { term, ...rates, falsePositiveGap, falseNegativeGap };
  });
  const total = (gaps: number[]): number => sum(gaps.map((gap) => Math.abs(gap) || 0));
  return {
    ...overall,
    fped: total(terms.map(({ falsePositiveGap }) => falsePositiveGap)),
    fned: total(terms.map(({ falseNegativeGap }) => falseNegativeGap)),
    terms,
  };
}
