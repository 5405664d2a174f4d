import { z } from 'zod';
import type { Network, Passage } from '../../contracts.js';
import { LimitError } from '../../errors.js';
import { textField } from '../../limits.js';
import { rounded, type Explanation } from '../../results.js';
import { explainEach, numbered, weightedTokens, type Explainer } from '../explainer.js';
import { checkOptions, wholeNumber } from '../options.js';
import { fitLinear } from './fit.js';
import { drawSamples } from './samples.js';

export interface LimeOptions {
  /** Default 5,000. For a heavy network, 300 or four for each feature, whichever is more. */
  samples?: number;
  /** Default 0. */
  seed?: number;
  /** One feature for each position, in place of one for each distinct word. */
  positions?: boolean;
}

export interface LimeExplanation extends Explanation {
  intercept: number;
  /** The share of the samples' weighted variance that the fit explains. */
  r2: number;
  samples: number;
  /** Every subset of the features was scored, so the weights hold no sampling noise. */
  exhaustive: boolean;
}

/** `work` bounds samples times words. */
const BUDGETS = {
  light: { samples: 5000, samplesPerFeature: 0, features: 2000, work: 256_000_000 },
  heavy: { samples: 300, samplesPerFeature: 4, features: 250, work: 500_000 },
};

const optionsSchema = z.strictObject({
  samples: wholeNumber(10, 50_000).optional(),
  seed: wholeNumber(0, 2 ** 31 - 1).optional(),
  positions: z.boolean({ error: 'must be true or false' }).optional(),
});

interface Plan {
  featureOf: Int32Array;
  features: number;
  samples: number;
}

/** LIME (Ribeiro et al. 2016), with the samples and the kernel of the `lime` package's text explainer. */
export const lime: Explainer<LimeOptions, LimeExplanation> = (subject, options) => {
  checkOptions(optionsSchema, options, 'lime');
  const { network, passages, signal } = subject;
  const plans = passages.map((passage, index) =>
    planFor(passage, network, options, textField(index, passages.length)),
  );
  return explainEach(subject, async (passage, label, scores, index) => {
    const { featureOf, features, samples } = plans[index];
    if (features === 0) {
      return { intercept: rounded(scores[label]), r2: 1, samples: 1, exhaustive: true, tokens: [] };
    }
    const drawn = await drawSamples(features, samples, options.seed ?? 0, signal);
    const targets = await network.scoreSubsets(
      passage,
      { featureOf, features, masks: drawn.masks },
      label,
      signal,
    );
    // The package's penalty is 1, which crushes the weights of short texts. This one is felt only where
    // the samples are too few for the features.
    const ridge = drawn.exhaustive ? 0 : features / samples;
    const { coefficients, intercept, r2 } = await fitLinear(drawn, targets, ridge, signal);
    return {
      intercept: rounded(intercept),
      r2: rounded(r2),
      samples: drawn.exhaustive ? targets.length : samples,
      exhaustive: drawn.exhaustive,
      tokens: weightedTokens(
        passage,
        Array.from(featureOf, (feature) => coefficients[feature]),
      ),
    };
  });
};

function planFor({ tokens }: Passage, { cost }: Network, options: LimeOptions, field: string): Plan {
  const budget = BUDGETS[cost];
  const { numbers, distinct } = numbered(tokens.map(({ word }, index) => (options.positions ? index : word)));
  const features = distinct.length;
  if (features > budget.features) {
    const what = options.positions ? 'words' : 'distinct words';
    throw new LimitError(
      `${field} has ${features} ${what}; lime takes up to ${budget.features} on this model. Use ig, or explain a part.`,
      field,
    );
  }
  const samples = options.samples ?? Math.max(budget.samples, budget.samplesPerFeature * features);
  if (Math.min(samples, 2 ** features) * tokens.length > budget.work) {
    const most = Math.floor(budget.work / tokens.length);
    throw new LimitError(
      `${field} has ${tokens.length} words, for which lime.samples can be at most ${most} on this model, not ${samples}.`,
      'lime.samples',
    );
  }
  return { featureOf: numbers, features, samples };
}
