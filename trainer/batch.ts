import type { Constraint, Priors } from './priors.js';
import type { Row } from './rows.js';
import type { Word } from './words.js';

export interface Batch {
  /** The distinct words. A text refers to `words[i]` as `i + 1`; 0 is the padding. */
  words: Word[];
  texts: number[][];
  /** [texts, labels], with 0 where the label is unknown. */
  targets: Float32Array;
  /** [texts, labels]: the row's weight, or 0 where the label is unknown. */
  weights: Float32Array;
  constraints: Constraint[];
  /** [texts, filters]: 0 for a dropped filter, else the factor that keeps the mean. */
  dropout?: Float32Array;
}

export function makeBatch(rows: Row[], priors: Priors): Batch {
  const indexOf = new Map<Word, number>();
  const texts = rows.map(({ words }) =>
    words.map((word) => {
      let index = indexOf.get(word);
      if (index === undefined) indexOf.set(word, (index = indexOf.size + 1));
      return index;
    }),
  );
  const cells = (value: (target: number, row: Row) => number): Float32Array =>
    new Float32Array(
      rows.flatMap((row) => row.targets.map((target) => (Number.isNaN(target) ? 0 : value(target, row)))),
    );
  return {
    words: [...indexOf.keys()],
    texts,
    targets: cells((target) => target),
    weights: cells((_, row) => row.weight),
    constraints: rows.flatMap((row, text) => priors.constraintsOn(row, text)),
  };
}
