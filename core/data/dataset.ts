import { InputError } from '../errors.js';
import { asScores, classOf, findMisspelling, meansHarmless, oneHot } from './classes.js';
import {
  askedColumns,
  foundColumns,
  MAX_CLASSES,
  valuesHint,
  type KnownScores,
  type LabelColumn,
} from './label-columns.js';
import { isTarget, numberOf } from './label-values.js';
import { nameOf, quoted, rowError } from './lines.js';
import { keyOf, listed, sameName } from './names.js';
import { parseSpans } from './spans.js';
import { openTable, type Row, type TableOptions } from './table.js';

export interface Example {
  text: string;
  /** One for each label, from 0 to 1. NaN is unknown. */
  targets: number[];
  /** The `[start, end)` ranges of the text that earn its label, in UTF-16 units. */
  spans?: [number, number][];
  line: number;
}

export interface Dataset {
  labels: string[];
  head: 'sigmoid' | 'softmax';
  examples: Example[];
}

export interface DatasetOptions extends TableOptions {
  /** The label columns, each as `column`, `column=label` or `column:value=label`. Default: those that hold labels. */
  labels?: string[];
  /** A model's scores. Columns and classes that mean one of them take its name. */
  known?: string[];
  /** That model's head. Default: softmax only if every class is one of `known`. */
  knownHead?: Dataset['head'];
}

type Labelling = Pick<Dataset, 'labels' | 'head'> & { targets: number[][] };

/**
 * @example
 * const { labels, examples } = await readDataset('comments.csv', { labels: ['toxic'] });
 */
export async function readDataset(path: string, options: DatasetOptions = {}): Promise<Dataset> {
  const { labels: asked = [], known = [], knownHead } = options;
  const model = { known, knownHead };
  const table = await openTable(path, options);
  const rows: Row[] = [];
  for await (const batch of table.batches) for (const row of batch) rows.push(row);
  if (rows.length === 0) throw new InputError(`${nameOf(path)} has no rows.`);
  if (rows.every(({ text }) => text.trim() === '')) {
    throw new InputError(
      `${nameOf(path)} has nothing in its text column, "${table.columns[table.textIndex]}".`,
    );
  }

  const columns = table.columns
    .map((name, index) => ({ name, cells: rows.map(({ cells }) => cells[index] ?? '') }))
    .filter((_, index) => index !== table.textIndex);
  const chosen =
    asked.length > 0
      ? askedColumns(nameOf(path), columns, asked, model)
      : foundColumns(nameOf(path), columns, model);
  const { labels, head, targets } = chosen[0].holdsClasses
    ? fromClasses(path, rows, chosen[0], model)
    : fromNumbers(path, rows, chosen);

  const spans = columns.find(({ name }) => sameName(name, 'spans'))?.cells;
  const examples = rows.map((row, index): Example => {
    const example = { text: row.text, targets: targets[index], line: row.line };
    return spans?.[index].trim() ? { ...example, spans: parseSpans(path, row, spans[index]) } : example;
  });
  return { labels, head, examples };
}

function fromNumbers(path: string, rows: Row[], columns: LabelColumn[]): Labelling {
  const targets = rows.map(({ line }, index) =>
    columns.map(({ name, cells }) => {
      const value = numberOf(cells[index]);
      if (isTarget(value)) return value;
      const allowed = 'Use 0/1, true/false, yes/no, a number from 0 to 1, or an empty cell for unknown.';
      const cause = `${quoted(cells[index])} in the column "${name}" is not a label.`;
      throw rowError(
        path,
        line,
        `${cause} ${allowed} --labels chooses the label columns. ${valuesHint(name)}`,
      );
    }),
  );
  return { labels: columns.map(({ label }) => label), head: 'sigmoid', targets };
}

function fromClasses(
  path: string,
  rows: Row[],
  column: LabelColumn,
  { known, knownHead }: KnownScores,
): Labelling {
  const classByCell = new Map<string, string>();
  const counts = new Map<string, number>();
  const classes = column.cells.map((cell, index) => {
    if (Number.isNaN(numberOf(cell))) return undefined;
    const name = classByCell.get(cell) ?? classOf(cell, known);
    classByCell.set(cell, name);
    if (counts.set(name, (counts.get(name) ?? 0) + 1).size <= MAX_CLASSES) return name;
    throw rowError(path, rows[index].line, `the column "${column.name}" has over ${MAX_CLASSES} classes.`);
  });
  const slip = findMisspelling(counts, known);
  if (slip) {
    const cause = `${quoted(slip.name)} is the class of this row alone, and looks like ${quoted(slip.meant)} misspelt.`;
    throw rowError(path, rows[classes.indexOf(slip.name)].line, cause);
  }

  const names = [...counts.keys()];
  const isSoftmax = knownHead
    ? knownHead === 'softmax'
    : known.length === 0 || (names.length > 1 && names.every((name) => known.includes(name)));
  const scores = isSoftmax ? undefined : asScores(names, known, column.label);
  if (!scores && knownHead === 'sigmoid' && known.length > 0)
    throw unknownClasses(path, column.name, names, known);
  const { labels, head, targets } = scores ?? oneHot(names);
  return {
    labels,
    head,
    targets: classes.map((name) => (name ? [...targets.get(name)!] : labels.map(() => NaN))),
  };
}

function unknownClasses(path: string, column: string, classes: string[], known: string[]): InputError {
  const harmful = classes.filter((name) => !meansHarmless(name));
  const isEvident = harmful.length > 0 && harmful.length < classes.length && known[0] !== 'positive';
  const cause = `the column "${column}" holds ${listed(classes)}, and the model's scores are ${listed(known)}.`;
  const fix = valuesHint(column, known[0], isEvident ? harmful.map(keyOf) : undefined);
  return new InputError(`${nameOf(path)}: ${cause} ${fix}`, 'labels');
}
