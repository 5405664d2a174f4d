import { chunks } from '../../core/collections.js';
import type { Attributed, Passage } from '../../core/contracts.js';
import type { Dataset } from '../../core/data/dataset.js';
import { listed } from '../../core/data/names.js';
import { InputError } from '../../core/errors.js';
import { indexOfMax, type Manifest } from '../../core/manifest.js';
import type { Model } from '../../core/model.js';
import { looksReversed } from './metrics.js';

const BATCH = 256;

/** Every score of each text. */
export async function scoreAll({ network }: Model, texts: string[]): Promise<Float64Array[]> {
  const scores: Float64Array[] = [];
  for (const batch of chunks(texts, BATCH))
    scores.push(...(await network.score(batch.map((text) => network.read(text)))));
  return scores;
}

/** Integrated Gradients of one label for each text in turn, without holding them all. */
export async function* attributeAll(
  { network }: Model,
  texts: string[],
  label: number,
): AsyncGenerator<Attributed & { passage: Passage; index: number }> {
  let index = 0;
  for (const batch of chunks(texts, BATCH)) {
    const passages = batch.map((text) => network.read(text));
    const results = await network.attribute(passages, () => label, {});
    yield* results.map((result, at) => ({ ...result, passage: passages[at], index: index++ }));
  }
}

/** How scores become a yes or no for one label. */
export interface Decision {
  label: number;
  /** Absent where the highest class wins. */
  threshold?: number;
  /** 1 or 0, which the metrics take in place of a score. */
  flag(scores: Float64Array): number;
}

/** The model's own decision, unless a threshold is given. A banded score has its middle at 0.5. */
export function decisionOf({ head, bands, thresholds }: Manifest, label: number, given?: number): Decision {
  if (given === undefined && head === 'softmax') {
    return { label, flag: (scores) => Number(indexOfMax(scores) === label) };
  }
  const threshold = given ?? (bands && label === 0 ? 0.5 : thresholds[label]);
  return { label, threshold, flag: (scores) => Number(scores[label] >= threshold) };
}

/**
 * The data's targets for each of the model's labels that it has, by the label's index.
 * A banded model's neutral rows are neither positive nor negative, so they count as unknown.
 */
export function targetsFor(manifest: Manifest, { labels, head, examples }: Dataset): Map<number, number[]> {
  const foreign = labels.filter((label) => !manifest.labels.includes(label));
  const scores = `The model's scores are ${listed(manifest.labels)}.`;
  if (head === 'softmax' && foreign.length > 0) {
    const [first] = examples.filter(({ targets }) => targets[labels.indexOf(foreign[0])] === 1);
    const where = first ? ` (first on line ${first.line})` : '';
    throw new InputError(
      `The data has classes that the model lacks: ${listed(foreign)}${where}. ${scores}`,
      'labels',
    );
  }
  if (foreign.length === labels.length) {
    const varies = (column: number): boolean =>
      examples.some(({ targets }) => targets[column] !== examples[0].targets[column]);
    const [column, score] = [labels.find((_, index) => varies(index)) ?? labels[0], manifest.labels[0]];
    const fix = `Use --labels ${column}=${score} if its 1 means ${score}, or --labels ${column}:0=${score} if its 0 does.`;
    throw new InputError(`The data's labels are ${listed(labels)}. ${scores} ${fix}`, 'labels');
  }
  const shared = manifest.labels.flatMap((name, label): [number, number[]][] => {
    const column = labels.indexOf(name);
    const isNeutral = (target: number): boolean =>
      target === 0.5 && label === 0 && manifest.bands !== undefined;
    return column < 0
      ? []
      : [[label, examples.map(({ targets }) => (isNeutral(targets[column]) ? NaN : targets[column]))]];
  });
  return new Map(shared);
}

/** The labels on which the data says the opposite of the model. */
export function reversedLabels(
  { labels }: Manifest,
  targetsByLabel: Map<number, number[]>,
  scores: Float64Array[],
): string[] {
  return [...targetsByLabel].flatMap(([label, targets]) => {
    const own = scores.map((row) => row[label]);
    return looksReversed(own, targets) ? [labels[label]] : [];
  });
}
