import { z } from 'zod';
import type { Explanation } from '../results.js';
import { explainEach, numbered, weightedTokens, type Explainer } from './explainer.js';
import { checkOptions } from './options.js';

const optionsSchema = z.strictObject({});

/**
 * The cosine between the pooled representation of the text and that of each word alone (Chen and Ji 2019).
 * The weights are the same whichever label is asked for.
 */
export const cosine: Explainer<Record<string, never>, Explanation> = (subject, options) => {
  checkOptions(optionsSchema, options, 'cosine');
  const { network, signal } = subject;
  return explainEach(subject, async (passage) => {
    const { numbers, distinct } = numbered(passage.tokens.map(({ text }) => text));
    const alone = distinct.map((word) => network.read(word));
    // Apart from the text, since a batch of single words costs far less.
    const words = await network.represent(alone, signal);
    const [whole] = await network.represent([passage], signal);
    const cosines = words.map((word) => cosineOf(whole, word));
    return {
      tokens: weightedTokens(
        passage,
        Array.from(numbers, (word) => cosines[word]),
      ),
    };
  });
};

function cosineOf(a: Float32Array, b: Float32Array): number {
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    product += a[at] * b[at];
    squaresA += a[at] * a[at];
    squaresB += b[at] * b[at];
  }
  return product === 0 ? 0 : product / Math.sqrt(squaresA * squaresB);
}
