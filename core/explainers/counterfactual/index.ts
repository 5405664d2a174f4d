import { z } from 'zod';
import { textField } from '../../limits.js';
import { rounded, type Explanation } from '../../results.js';
import { explainEach, weightedTokens, type Explainer } from '../explainer.js';
import { checkOptions } from '../options.js';
import { goalFor } from './goal.js';
import { checkSize, Search } from './search.js';

export interface CounterfactualOptions {
  /** Default: the value at which the text loses its label. */
  threshold?: number;
}

/** A token's weight is 1 if it has to go, and otherwise 0. */
export interface CounterfactualExplanation extends Explanation {
  /** When false, no word is marked, and `text` and `score` are the original's. */
  found: boolean;
  /** The score of `text`. */
  score: number;
  threshold: number;
  /** The text without the marked words. */
  text: string;
}

const error = 'must be a number from 0 to 1';
const optionsSchema = z.strictObject({
  threshold: z.number({ error }).min(0, { error }).max(1, { error }).optional(),
});

/** A small set of words whose removal takes the score across the threshold. */
export const counterfactual: Explainer<CounterfactualOptions, CounterfactualExplanation> = (
  subject,
  options,
) => {
  checkOptions(optionsSchema, options, 'counterfactual');
  const { manifest, passages } = subject;
  passages.forEach((passage, index) => checkSize(subject, passage, textField(index, passages.length)));
  return explainEach(subject, async (passage, label, scores) => {
    const goal = goalFor(manifest, label, scores, options.threshold);
    const original = { removed: [], passage, scores };
    const edit = (await new Search(subject, original, label, goal).run()) ?? original;
    const weights = new Float64Array(passage.tokens.length);
    for (const token of edit.removed) weights[token] = 1;
    return {
      found: goal.isMet(edit.scores),
      score: rounded(edit.scores[label]),
      threshold: rounded(goal.threshold(edit.scores)),
      text: edit.passage.text,
      tokens: weightedTokens(passage, weights),
    };
  });
};
