import { InputError } from '../errors.js';
import { kindOf, targetsWhere, withTicksRead, type Kind } from './label-values.js';
import { keyOf, knownName, listed, sameName, wordsOf } from './names.js';

export interface Column {
  name: string;
  cells: string[];
}

/** A column, with the name that its label takes. */
export interface LabelColumn extends Column {
  label: string;
  holdsClasses: boolean;
}

/** The scores of the model that the file is read for, if any. */
export interface KnownScores {
  known: string[];
  knownHead?: 'sigmoid' | 'softmax';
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

/** The columns that the user named, each as `column`, `column=label` or `column:value+value=label`. */
export function askedColumns(
  file: string,
  columns: Column[],
  asked: string[],
  model: KnownScores,
): LabelColumn[] {
  const found = asked.flatMap((entry) => {
    const [name, label = name] = entry.split('=').map((part) => part.trim());
    return columnsFor(file, columns, name).map((column) =>
      labelled(column, knownName(label, model.known) ?? label, kindOf(column.cells), model),
    );
  });
  if (found.length > 0) return settled(file, found, model);
  throw new InputError(`${file} has no column ${asked.join(' or ')}. ${otherColumns(columns)}`, 'labels');
}

function columnsFor(file: string, columns: Column[], asked: string): Column[] {
  const named = (name: string): Column[] => columns.filter((column) => sameName(column.name, name));
  const [, name, values] = /^(.+):(.+)$/.exec(asked) ?? [];
  // A column's own name may hold a colon.
  if (!values || named(asked).some((column) => column.name.includes(':'))) return named(asked).map(ticksRead);
  return named(name).map((column) => {
    const targets = targetsWhere(column.cells, values.split('+'));
    if (targets.some((target) => target > 0)) return { ...column, cells: targets.map(String) };
    const held = `It has: ${listed([...new Set(column.cells)])}.`;
    throw new InputError(`${file} has no "${values}" in its column "${column.name}". ${held}`, 'labels');
  });
}

function ticksRead(column: Column): Column {
  return { ...column, cells: withTicksRead(column.cells) };
}

/** How to read a column of any values as one label. */
export function valuesHint(column = 'COLUMN', label = 'LABEL', values = ['VALUE']): string {
  const option = `--labels ${column.replace(/\s+/g, '_')}:${values.join('+')}=${label}`;
  return `To name the values that count as 1, with + between several, use ${option}`;
}

/** The columns that hold labels, judged by their names and their cells. */
export function foundColumns(file: string, columns: Column[], model: KnownScores): LabelColumn[] {
  const candidates = columns.map(ticksRead).flatMap((column) => {
    const words = wordsOf(column.name);
    const score = knownName(column.name, model.known);
    const isNamed = score !== undefined || GENERIC.test(words);
    const kind = isNamed || !METADATA.test(words) ? kindOf(column.cells) : 'empty';
    if (kind === 'empty') return [];
    const facts = { kind, isNamed, isKnown: score !== undefined, isWeak: WEAK_GENERIC.test(words) };
    return [{ ...labelled(column, score ?? keyOf(column.name), kind, model), ...facts }];
  });
  const numeric = candidates.filter(
    ({ holdsClasses, isNamed, isWeak, kind }) =>
      !holdsClasses && (isNamed || (kind === 'targets' && !isWeak)),
  );
  const byPreference = [
    numeric.some(({ isKnown }) => isKnown) ? numeric : [],
    candidates.filter(({ isNamed, kind }) => isNamed && kind === 'names'),
    candidates.filter(({ isNamed, holdsClasses }) => isNamed && holdsClasses),
    numeric,
    candidates.filter(({ kind }) => kind === 'targets'),
    candidates.filter(({ kind, isWeak }) => kind === 'names' && isWeak),
    candidates.filter(({ kind, cells }) => kind === 'names' && repeats(cells)),
  ];
  const found = byPreference.find((choice) => choice.length > 0);
  // The model's order, so that the order of the columns does not matter.
  const place = ({ label }: LabelColumn): number => [...model.known, label].indexOf(label);
  found?.sort((a, b) => place(a) - place(b));
  if (found) return settled(file, found, model);
  const kinds = '0/1, true/false, yes/no, numbers from 0 to 1, or class names';
  throw new InputError(
    `${file} has no label column (${kinds}). Name one with --labels. ${otherColumns(columns)} ${valuesHint()}`,
    'labels',
  );
}

function otherColumns(columns: Column[]): string {
  return `Its columns beside the text are: ${listed(columns.map(({ name }) => name)) || 'none'}.`;
}

function isGeneric(name: string): boolean {
  return GENERIC.test(wordsOf(name)) || WEAK_GENERIC.test(wordsOf(name));
}

function labelled(column: Column, label: string, kind: Kind, { known }: KnownScores): LabelColumn {
  const modelHasIds = known.length > 0 && known.every((name) => /^-?\d+$/.test(name));
  const holdsIds = isGeneric(label) && (kind === 'whole' || modelHasIds);
  return { ...column, label, holdsClasses: kind === 'names' || holdsIds };
}

/** Class names come back row after row; free text and ids do not. */
function repeats(cells: string[]): boolean {
  const { size } = new Set(cells.map((cell) => cell.trim().toLowerCase()).filter(Boolean));
  return size > 1 && size <= Math.min(MAX_CLASSES, cells.length / 2);
}

function settled(file: string, columns: LabelColumn[], { known, knownHead }: KnownScores): LabelColumn[] {
  const names = listed(columns.map(({ name }) => name));
  if (columns.length > 1 && columns.some(({ holdsClasses }) => holdsClasses)) {
    const cause = `${file}: a column of class names must be the only label.`;
    throw new InputError(`${cause} Choose among ${names} with --labels.`, 'labels');
  }
  if (new Set(columns.map(({ label }) => label)).size < columns.length) {
    throw new InputError(`${file}: two of the columns ${names} give the same label. Rename one.`, 'labels');
  }
  // A softmax model's first class is only the first in the alphabet, so a 1 need not mean it.
  if (known.length === 0 || knownHead === 'softmax') return columns;
  const generic = columns.filter(({ label }) => isGeneric(label));
  if (generic.length !== 1 || columns.some(({ label }) => known.includes(label))) return columns;
  return [{ ...generic[0], label: known[0] }];
}
