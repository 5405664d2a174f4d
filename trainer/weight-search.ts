import writeFileAtomic from 'write-file-atomic';
import { InputError } from '../core/errors.js';
import { mean } from './evaluation/metrics.js';
import { checkWritable, train, type Trained, type TrainOptions } from './train.js';

export interface WeightTrial {
  weight: number;
  /** On dev, as a mean over the labels. */
  f1: number;
}

/**
 * The paper's search for lambda: trains with each weight on every prior, and keeps the best F1 on dev.
 * A tie goes to the later weight.
 */
export async function searchPriorWeight(
  { out, ...options }: TrainOptions,
  weights: number[],
  onTrial?: (trial: WeightTrial) => void,
): Promise<Trained & WeightTrial & { trials: WeightTrial[] }> {
  if (!options.priors?.length)
    throw new InputError('A search for weights needs at least one prior.', 'priors');
  if (weights.length === 0) throw new InputError('Name at least one weight to try.', 'weights');
  if (out !== undefined) await checkWritable(out);
  const trials: WeightTrial[] = [];
  let best: (Trained & WeightTrial) | undefined;
  for (const weight of weights) {
    if (best && options.signal?.aborted) break;
    const trained = await train({
      ...options,
      priors: options.priors.map((prior) => ({ ...prior, weight })),
    });
    const scores = Object.entries(trained.best.metrics).filter(([name]) => name.endsWith('.f1'));
    const trial = { weight, f1: mean(scores.map(([, f1]) => f1)) };
    trials.push(trial);
    if (!best || trial.f1 >= best.f1) {
      best = { ...trained, ...trial };
      if (out !== undefined) await writeFileAtomic(out, Buffer.from(best.bytes));
    }
    onTrial?.(trial);
  }
  return { ...best!, trials };
}
