import { Random } from '../../random.js';
import { pacer } from '../../pacer.js';

const KERNEL_WIDTH = 25;

export interface Samples {
  features: number;
  /** [samples, features]: 1 keeps a feature. */
  masks: Uint8Array;
  /** Each sample's weight in the fit. */
  weights: Float64Array;
  exhaustive: boolean;
}

/** The samples that keep the same number of features. */
interface Stratum {
  kept: number;
  rows: number;
  /** How many of the requested samples these rows stand for. */
  draws: number;
  /** The rows are all the subsets of this size. */
  complete: boolean;
}

/**
 * The whole text, then samples that each remove k features, with k uniform in 1..features. Each k gets its
 * even share of the samples. Where that share would cover every subset of its size, each is taken once.
 */
export async function drawSamples(
  features: number,
  samples: number,
  seed: number,
  signal?: AbortSignal,
): Promise<Samples> {
  const exhaustive = 2 ** features <= samples;
  const strata = stratify(features, samples, exhaustive);
  const total = strata.reduce((sum, { rows }) => sum + rows, 0);
  const masks = new Uint8Array(total * features);
  const weights = new Float64Array(total);
  const random = new Random(seed);
  const pause = pacer(signal);
  let first = 0;
  for (const { kept, rows, draws, complete } of strata) {
    const target = masks.subarray(first * features, (first + rows) * features);
    if (complete) writeEverySubset(target, features, kept);
    else writeRandomSubsets(target, features, kept, random);
    weights.fill((kernel(kept / features) * draws) / rows, first, first + rows);
    first += rows;
    await pause();
  }
  return { features, masks, weights, exhaustive };
}

/** The distance is 100 times the cosine distance from the mask of the whole text. */
function kernel(shareKept: number): number {
  const distance = 100 * (1 - Math.sqrt(shareKept));
  return Math.sqrt(Math.exp(-((distance / KERNEL_WIDTH) ** 2)));
}

function stratify(features: number, samples: number, exhaustive: boolean): Stratum[] {
  const strata = [{ kept: features, rows: 1, draws: 1, complete: true }];
  const share = (samples - 1) / features;
  for (let removed = 1; removed <= features; removed++) {
    const quota = Math.round(removed * share) - Math.round((removed - 1) * share);
    const subsets = binomial(features, removed);
    const complete = exhaustive || subsets <= quota;
    const [rows, draws] = complete ? [subsets, share] : [quota, quota];
    strata.push({ kept: features - removed, rows, draws, complete });
  }
  return strata;
}

/** Infinite once it is past any number of samples. */
function binomial(total: number, chosen: number): number {
  let count = 1;
  for (let step = 0; step < Math.min(chosen, total - chosen); step++) {
    count = (count * (total - step)) / (step + 1);
    if (count > 2 ** 31) return Infinity;
  }
  return count;
}

/** In lexicographic order of the kept features. */
function writeEverySubset(masks: Uint8Array, features: number, kept: number): void {
  const chosen = Array.from({ length: kept }, (_, index) => index);
  for (let row = 0; row < masks.length; row += features) {
    for (let index = 0; index < kept; index++) masks[row + chosen[index]] = 1;
    let last = kept - 1;
    while (last >= 0 && chosen[last] === features - kept + last) last--;
    if (last < 0) return;
    for (let next = chosen[last] + 1; last < kept; last++) chosen[last] = next++;
  }
}

/** Floyd's algorithm, on the kept or the removed features, whichever are fewer. */
function writeRandomSubsets(masks: Uint8Array, features: number, kept: number, random: Random): void {
  const [mark, count] = kept < features / 2 ? [1, kept] : [0, features - kept];
  masks.fill(1 - mark);
  for (let row = 0; row < masks.length; row += features) {
    for (let last = features - count; last < features; last++) {
      const drawn = row + random.below(last + 1);
      masks[masks[drawn] === mark ? row + last : drawn] = mark;
    }
  }
}
