import type { Lesson } from './corpus.js';
import type { Constraint, Priors } from './priors.js';
import type { Row } from './rows.js';
import type { Word } from './words.js';

export interface Labelling {
  /** [texts, labels], with 0 where the label is unknown. */
  targets: Float32Array;
  /** [texts, labels]: the row's weight, or 0 where the label is unknown. */
  weights: Float32Array;
}

export interface Batch extends Labelling {
  /** The distinct words. A text refers to `words[i]` as `i + 1`; 0 is the padding. */
  words: Word[];
  texts: number[][];
  /** A teacher's scores, when any row has them. */
  taught?: Labelling;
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
  const taught = rows.some((row) => row.taught) && rows.map((row) => row.taught ?? { ...row, weight: 0 });
  return {
    words: [...indexOf.keys()],
    texts,
    ...labelling(rows),
    ...(taught && { taught: labelling(taught) }),
    constraints: rows.flatMap((row, text) => priors.constraintsOn(row, text)),
  };
}

function labelling(lessons: Lesson[]): Labelling {
  const labels = lessons[0].targets.length;
  const [targets, weights] = [0, 1].map(() => new Float32Array(lessons.length * labels));
  lessons.forEach((lesson, row) =>
    lesson.targets.forEach((target, label) => {
      if (Number.isNaN(target)) return;
      targets[row * labels + label] = target;
      weights[row * labels + label] = lesson.weight;
    }),
  );
  return { targets, weights };
}
