import { keyOf, knownName, sameName } from './names.js';

/** What each class of a column says about each label. */
export interface ClassTargets {
  labels: string[];
  head: 'sigmoid' | 'softmax';
  targets: Map<string, number[]>;
}

const POLARITY = new Map(
  Object.entries({ negative: 0, neg: 0, neutral: 0.5, neu: 0.5, positive: 1, pos: 1 }),
);
const HARMLESS =
  /^(clean|ok|okay|safe|fine|none|neither|normal|neutral|benign|harmless|civil|acceptable|approved|ham)$/;

/** True for the names that people give to the class of texts that need no action. */
export function meansHarmless(name: string): boolean {
  return HARMLESS.test(keyOf(name)) || /^no[nt]_/.test(keyOf(name));
}

/** One spelling for a class, whatever its letter case: the model's, if it has that class. */
export function classOf(cell: string, known: string[]): string {
  const name = cell.normalize('NFKC').trim().toLowerCase();
  // "-1" and "1" differ only in punctuation.
  return known.find((score) => (/\p{L}/u.test(name) ? sameName(score, name) : score === name)) ?? name;
}

/** A class with one row, whose name is within a slip of the finger of a common one's. */
export function findMisspelling(
  counts: Map<string, number>,
  known: string[],
): { name: string; meant: string } | undefined {
  const shortened = (name: string): string[] => [
    name,
    ...[...name].map((_, at) => name.slice(0, at) + name.slice(at + 1)),
  ];
  const words = [...counts].filter(([name]) => /^\D{4,40}$/.test(name));
  for (const [name] of words.filter(([name, count]) => count === 1 && !known.includes(name))) {
    const forms = new Set(shortened(name));
    const common = words.find(
      ([other, count]) => count >= 10 && shortened(other).some((form) => forms.has(form)),
    );
    if (common) return { name, meant: common[0] };
  }
}

export function oneHot(classes: string[]): ClassTargets {
  const labels = classes.toSorted();
  const targets = new Map(labels.map((name) => [name, labels.map((label) => Number(label === name))]));
  return { labels, head: 'softmax', targets };
}

/**
 * Reads classes as values of a sigmoid model's scores, if each has a plain meaning. `fallback` is the score
 * that the column itself stands for, as in offensive/clean under the header "label".
 */
export function asScores(classes: string[], known: string[], fallback: string): ClassTargets | undefined {
  const positive = knownName('positive', known);
  if (positive && !knownName('negative', known) && classes.every((name) => POLARITY.has(keyOf(name)))) {
    const targets = new Map(classes.map((name) => [name, [POLARITY.get(keyOf(name))!]]));
    return { labels: [positive], head: 'sigmoid', targets };
  }

  const isHarmless = (name: string): boolean => !known.includes(name) && HARMLESS.test(keyOf(name));
  const denied = (name: string): string | undefined => {
    const stem = /^(?:not|non|no)_?(.+)$/.exec(keyOf(name))?.[1];
    return stem && [...classes, ...known].find((other) => sameName(other, stem));
  };
  const asserted = classes.filter((name) => !isHarmless(name) && !denied(name));
  const isYesOrNo = asserted.length === 1 && classes.length > 1 && known.includes(fallback) && !positive;
  const scoreOf = (name: string): string | undefined =>
    knownName(name, known) ?? (isYesOrNo ? fallback : undefined);
  if (!asserted.every(scoreOf)) return undefined;

  const named = known.filter((score) =>
    classes.some((name) => !isHarmless(name) && scoreOf(denied(name) ?? name) === score),
  );
  const labels = named.length > 0 ? named : [fallback];
  // A row of one class may well belong under the model's other labels too, so those stay unknown.
  const targetOf = (name: string, label: string): number => {
    if (isHarmless(name)) return 0;
    return scoreOf(denied(name) ?? name) === label ? Number(!denied(name)) : NaN;
  };
  const targets = new Map(classes.map((name) => [name, labels.map((label) => targetOf(name, label))]));
  return { labels, head: 'sigmoid', targets };
}
