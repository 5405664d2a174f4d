import { InputError } from '../errors.js';
import { kindOf } from './label-values.js';
import { keyOf, listed, sameName } from './names.js';

export interface Column {
  name: string;
  cells: string[];
}

/** A column, with the name that its label takes. */
export interface LabelColumn extends Column {
  label: string;
  holdsClasses: boolean;
}

export const MAX_CLASSES = 200;

/** Names that say "this is the label" but not which. The weak ones count only when no other column does. */
const GENERIC = /^((gold|true)_)?(labels?|class|sentiment|polarity|y)(_(id|name|text))?$/;
const WEAK_GENERIC = /^(target|category|score|rating|flag(ged)?|verdict|annotation)$/;
/** What exports say about a comment beside its labels, by the last word of the column's name. */
const METADATA = new RegExp(
  `^$|^(n|num|number|unnamed)_|(^|_)(${[
    'u?u?ids?|index|idx|row|no|nr|number|key|spans|weight|confidence|split|fold|version',
    'date|time|timestamp|datetime|year|month|day|hour|at|on|created|updated|edited',
    'user|username|userid|author|name|email|ip|url|link|lang|language|country|gender|race|age',
    'count|total|length|(dis)?likes|(up|down)?votes|ups|downs|replies|views|shares|retweets|reports|depth',
    'verified|pinned|reply|retweet',
  ].join('|')})$`,
);

function wordsOf(name: string): string {
  return keyOf(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1_$2'));
}

/** The model's score that a name means: "Is Toxic" and "TOXICITY" are both `toxic`. */
export function knownName(name: string, known: string[]): string | undefined {
  const stem = wordsOf(name).replace(/^is_|_label$|ity$/g, '');
  return known.find((score) => sameName(score, name)) ?? known.find((score) => sameName(score, stem));
}

/** The columns that the user named, each as `column` or `column=label`. */
export function askedColumns(
  file: string,
  columns: Column[],
  asked: string[],
  known: string[],
): LabelColumn[] {
  const found = asked.flatMap((entry) => {
    const [name, renamed] = entry.split('=').map((part) => part.trim());
    return columns
      .filter((column) => sameName(column.name, name))
      .map((column) => labelled(column, knownName(renamed ?? name, known) ?? renamed ?? name));
  });
  if (found.length > 0) return settled(file, found, known);
  const others = listed(columns.map(({ name }) => name)) || 'none';
  throw new InputError(
    `${file} has no column ${asked.join(' or ')}. Its other columns are: ${others}.`,
    'labels',
  );
}

/** The columns that hold labels, judged by their names and their cells. */
export function foundColumns(file: string, columns: Column[], known: string[]): LabelColumn[] {
  const candidates = columns.flatMap((column) => {
    const words = wordsOf(column.name);
    const score = knownName(column.name, known);
    const isNamed = score !== undefined || GENERIC.test(words);
    const kind = isNamed || !METADATA.test(words) ? kindOf(column.cells) : 'empty';
    if (kind === 'empty') return [];
    const label = score ?? (keyOf(column.name) || column.name);
    return [{ ...labelled(column, label, kind), kind, isNamed, score, isWeak: WEAK_GENERIC.test(words) }];
  });
  const choices = [
    candidates.some(({ score, holdsClasses }) => score && !holdsClasses) ||
    !candidates.some((c) => c.isNamed && c.holdsClasses)
      ? candidates.filter((c) => !c.holdsClasses && (c.isNamed || (c.kind === 'targets' && !c.isWeak)))
      : [],
    candidates.filter(({ isNamed, kind }) => isNamed && kind === 'names'),
    candidates.filter(({ isNamed }) => isNamed),
    candidates.filter(({ kind }) => kind === 'targets'),
    candidates.filter(({ kind, isWeak, cells }) => kind === 'names' && repeats(cells, isWeak)),
  ];
  const found = choices.find((choice) => choice.length > 0);
  if (found) return settled(file, found, known);
  throw new InputError(
    `${file} has no label column: one of 0/1, true/false, yes/no, numbers from 0 to 1, or class names. ` +
      `Name one with --labels. Its other columns are: ${listed(columns.map(({ name }) => name)) || 'none'}.`,
    'labels',
  );
}

function labelled(column: Column, label: string, kind = kindOf(column.cells)): LabelColumn {
  const holdsIds = kind === 'whole' && (GENERIC.test(keyOf(label)) || WEAK_GENERIC.test(keyOf(label)));
  return { ...column, label, holdsClasses: kind === 'names' || holdsIds };
}

/** Class names come back row after row; free text and ids do not. */
function repeats(cells: string[], isLikely: boolean): boolean {
  const { size } = new Set(cells.map((cell) => cell.trim().toLowerCase()).filter(Boolean));
  return size <= MAX_CLASSES && (isLikely || (size > 1 && size <= cells.length / 2));
}

function settled(file: string, columns: LabelColumn[], known: string[]): LabelColumn[] {
  const names = listed(columns.map(({ name }) => name));
  if (columns.length > 1 && columns.some(({ holdsClasses }) => holdsClasses)) {
    throw new InputError(
      `${file}: a column of classes must be the only label. Choose among ${names} with --labels.`,
      'labels',
    );
  }
  if (new Set(columns.map(({ label }) => label)).size < columns.length) {
    throw new InputError(`${file}: two of the columns ${names} give the same label. Rename one.`, 'labels');
  }
  const generic = columns.filter(
    ({ label }) => GENERIC.test(keyOf(label)) || WEAK_GENERIC.test(keyOf(label)),
  );
  const isFirstScore =
    generic.length === 1 && known.length > 0 && !columns.some(({ label }) => known.includes(label));
  return columns.map((column) =>
    isFirstScore && column === generic[0] ? { ...column, label: known[0] } : column,
  );
}
