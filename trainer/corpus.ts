import { basename } from 'node:path';
import { readDataset, type Dataset, type Example } from '../core/data/dataset.js';
import { sameName } from '../core/data/names.js';
import { openTable, type TableOptions } from '../core/data/table.js';
import { InputError } from '../core/errors.js';
import type { Card, Manifest } from '../core/manifest.js';
import type { Random } from '../core/random.js';
import { POSITIVE } from './evaluation/metrics.js';
import type { Recipe, Source } from './recipe.js';

const HELD_OUT = { share: 0.1, most: 5000 };
const MIN_ROWS = 10;

/** What a row should score. NaN is unknown. */
export interface Lesson {
  targets: number[];
  /** Multiplies the cross-entropy. */
  weight: number;
}

export interface WeightedExample extends Example, Lesson {
  /** A teacher's scores, learnt beside the row's own labels. */
  taught?: Lesson;
}

/** Every file of a recipe, on one list of labels. */
export interface Corpus extends Pick<Dataset, 'labels' | 'head'> {
  train: WeightedExample[];
  dev: WeightedExample[];
  files: NonNullable<Card['data']>;
}

export async function readCorpus(
  recipe: Recipe,
  base: Manifest | undefined,
  random: Random,
): Promise<Corpus> {
  const labels = [...(base?.labels ?? [])];
  let head = base?.head;

  async function read(source: Source): Promise<Dataset> {
    const options = {
      textColumn: source.textColumn ?? recipe.textColumn,
      labels: source.labels ?? recipe.labels,
    };
    const dataset: Dataset =
      source.labels?.length === 0
        ? { labels: [], head: head ?? 'sigmoid', examples: await readUnlabelled(source.file, options) }
        : await readDataset(source.file, { ...options, known: [...labels], knownHead: head });
    head ??= dataset.head;
    if (dataset.head !== head) {
      const kinds = { softmax: 'one class for each row', sigmoid: 'a column for each label' };
      throw new InputError(`${source.file} has ${kinds[dataset.head]}, but the model needs ${kinds[head]}.`);
    }
    if (source.fraction === 1) return dataset;
    const kept = Math.ceil(dataset.examples.length * source.fraction);
    return { ...dataset, examples: random.shuffle(dataset.examples).slice(0, kept) };
  }

  const datasets: Dataset[] = [];
  for (const source of recipe.data) {
    const dataset = await read(source);
    labels.push(...dataset.labels.filter((label) => !labels.includes(label)));
    datasets.push(dataset);
  }
  checkAskedLabels(recipe, labels, head!);

  async function withTeacher(examples: WeightedExample[], source: Source): Promise<WeightedExample[]> {
    if (!source.teacher) return examples;
    const teacher = { ...source.teacher, textColumn: 'text', fraction: 1, fill: {} };
    const scored = aligned(await read(teacher), teacher, labels);
    const lessons = new Map(scored.map(({ text, targets, weight }) => [text, { targets, weight }]));
    if (!examples.some(({ text }) => lessons.has(text)))
      throw new InputError(`${teacher.file} scores none of the texts of ${source.file}.`, 'teacher');
    return examples.map((example) => ({ ...example, taught: lessons.get(example.text) }));
  }

  let train: WeightedExample[] = [];
  for (const [index, source] of recipe.data.entries())
    train = train.concat(await withTeacher(aligned(datasets[index], source, labels), source));
  let dev: WeightedExample[] = [];
  for (const source of recipe.dev) dev = dev.concat(aligned(await read(source), source, labels));

  checkLearnable(train, labels, base?.labels.length ?? 0);
  if (recipe.dev.length === 0) [train, dev] = holdOut(train, random);
  const files = recipe.data.map(({ file, credit }, index) => ({
    file: basename(file),
    rows: datasets[index].examples.length,
    credit,
  }));
  return { labels, head: head!, train, dev, files };
}

export async function readUnlabelled(file: string, options: TableOptions): Promise<Example[]> {
  const examples = [];
  for await (const batch of (await openTable(file, options)).batches) {
    for (const row of batch) examples.push({ text: row.text, line: row.line, targets: [] });
  }
  return examples;
}

function checkAskedLabels(recipe: Recipe, labels: string[], head: Dataset['head']): void {
  // For classes, the name asked for is that of their column.
  if (head === 'softmax') return;
  const missing = recipe.labels?.find(
    (asked) => !labels.some((label) => sameName(label, asked.split('=').at(-1)!)),
  );
  if (missing && !recipe.from) throw new InputError(`No data file has the label "${missing}".`, 'labels');
}

export function indexOfLabel(labels: string[], name: string): number {
  const index = labels.findIndex((label) => sameName(label, name));
  if (index < 0) throw new InputError(`There is no label "${name}". The labels are ${labels.join(', ')}.`);
  return index;
}

function aligned(dataset: Dataset, { file, weight, fill }: Source, labels: string[]): WeightedExample[] {
  const columns = labels.map((label) => dataset.labels.indexOf(label));
  const stray = dataset.labels.filter((label) => !labels.includes(label));
  if (stray.length > 0 && (stray.length === dataset.labels.length || dataset.head === 'softmax')) {
    throw new InputError(`${file} has labels that the training data lacks: ${stray.join(', ')}.`);
  }
  const fills = Object.entries(fill).map(([label, from]) => ({
    label: indexOfLabel(labels, label),
    from: typeof from === 'string' ? { label: indexOfLabel(labels, from) } : { value: from },
  }));
  return dataset.examples.map((example) => {
    // A class that a file never names is known to be absent from its labelled rows.
    const absent = dataset.head === 'softmax' ? example.targets[0] * 0 : NaN;
    const targets = columns.map((column) => (column < 0 ? absent : example.targets[column]));
    for (const { label, from } of fills) {
      const value = from.value ?? (targets[from.label] >= POSITIVE ? targets[from.label] : NaN);
      if (Number.isNaN(targets[label])) targets[label] = value;
    }
    return { ...example, targets, weight };
  });
}

function checkLearnable(train: Example[], labels: string[], alreadyLearnt: number): void {
  const labelled = train.filter(({ targets }) => !targets.every(Number.isNaN)).length;
  if (labelled < MIN_ROWS) {
    throw new InputError(
      `Training needs at least ${MIN_ROWS} labelled rows, and the data has ${labelled}.`,
      'data',
    );
  }
  const varies = labels.map((_, label) => {
    const known = train.map(({ targets }) => targets[label]).filter((target) => !Number.isNaN(target));
    return known.some((target) => target !== known[0]);
  });
  if (alreadyLearnt === 0 && !varies.includes(true)) {
    throw new InputError(
      `Every row has the same value of ${labels.join(', ')}, so there is nothing to learn.`,
      'data',
    );
  }
}

/** Copies of a text stay on one side, or the dev figures would flatter the model. */
function holdOut(examples: WeightedExample[], random: Random): [WeightedExample[], WeightedExample[]] {
  const labelled = examples.filter(({ targets }) => !targets.every(Number.isNaN));
  const texts = random.shuffle([...new Set(labelled.map(({ text }) => text))]);
  if (texts.length < 2) throw new InputError('Every labelled row has the same text.', 'data');
  const held = new Set(texts.slice(0, Math.min(HELD_OUT.most, Math.ceil(texts.length * HELD_OUT.share))));
  return [examples.filter(({ text }) => !held.has(text)), examples.filter(({ text }) => held.has(text))];
}
