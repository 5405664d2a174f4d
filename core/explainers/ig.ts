import { z } from 'zod';
import type { Attribution, IgOptions } from '../contracts.js';
import { rounded, type Explanation } from '../results.js';
import { weightedTokens, type Explainer } from './explainer.js';
import { checkOptions, wholeNumber } from './options.js';

const optionsSchema = z.strictObject({ steps: wholeNumber(1, 1000).optional() });

export type IgExplanation = Explanation & Omit<Attribution, 'weights'>;

export const ig: Explainer<IgOptions, IgExplanation> = async (subject, options) => {
  const { network, manifest, passages, pickLabel, signal } = subject;
  checkOptions(optionsSchema, options, 'ig');
  const attributed = await network.attribute(passages, pickLabel, options, signal);
  return attributed.map(({ scores, label, attribution }, index) => {
    const { weights, baselineScore, delta, ...convergence } = attribution;
    const explanation = {
      label: manifest.labels[label],
      baselineScore: rounded(baselineScore),
      delta: rounded(delta),
      ...convergence,
      tokens: weightedTokens(passages[index], weights),
    };
    return { scores, explanation };
  });
};
