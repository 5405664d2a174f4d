import { InputError } from '../errors.js';
import { asScores, classOf, oneHot } from './classes.js';
import {
  askedColumns,
  foundColumns,
  MAX_CLASSES,
  type KnownScores,
  type LabelColumn,
} from './label-columns.js';
import { isTarget, numberOf } from './label-values.js';
import { nameOf, quoted, rowError } from './lines.js';
import { sameName } from './names.js';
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
  /** The label columns, each as `column` or `column=label`. Default: those that hold labels. */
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
      throw rowError(path, line, `${cause} ${allowed} --labels chooses the label columns.`);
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
  const classes = new Set<string>();
  for (const [index, cell] of column.cells.entries()) {
    if (classByCell.has(cell) || Number.isNaN(numberOf(cell))) continue;
    classByCell.set(cell, classOf(cell, known));
    if (classes.add(classByCell.get(cell)!).size > MAX_CLASSES) {
      throw rowError(path, rows[index].line, `the column "${column.name}" has over ${MAX_CLASSES} classes.`);
    }
  }
  const names = [...classes];
  const isSoftmax = knownHead
    ? knownHead === 'softmax'
    : known.length === 0 || (names.length > 1 && names.every((name) => known.includes(name)));
  const { labels, head, targets } = (!isSoftmax && asScores(names, known, column.label)) || oneHot(names);
  const unknown = labels.map(() => NaN);
  return {
    labels,
    head,
    targets: column.cells.map((cell) => [...(targets.get(classByCell.get(cell)!) ?? unknown)]),
  };
}

function parseSpans(path: string, { text, line }: Row, cell: string): [number, number][] {
  const isSpan = (span: unknown): boolean =>
    Array.isArray(span) &&
    span.length === 2 &&
    span.every((offset) => Number.isInteger(offset) && offset >= 0 && offset <= text.length) &&
    span[0] <= span[1];
  try {
    const spans = JSON.parse(cell);
    if (Array.isArray(spans) && spans.every(isSpan)) return spans;
  } catch {
    // Reported below, with the right form.
  }
  const form = `[[start, end], ...] within the text's ${text.length} characters`;
  throw rowError(path, line, `the spans ${quoted(cell)} are not a list of ranges, ${form}.`);
}
