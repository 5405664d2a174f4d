import { sum } from '../collections.js';
import type { Attributed, IgOptions, Passage } from '../contracts.js';
import { LimitError } from '../errors.js';
import type { PathSampler } from './path.js';
import { FIRST_POINTS, integrateAdaptive, integrateFixed, TOLERANCE, type Sample } from './quadrature.js';
import type { Reader } from './reader.js';
import { ownersOf } from './words.js';

const MAX_ADAPTIVE_STEPS = 128;
/** For one text: its steps times the tokens of the windows that count. */
const MAX_TOKEN_STEPS = 2 ** 18;

/** Integrated Gradients of one text's score, summed over the pieces of each word. */
export async function attribute(
  reader: Reader,
  sampler: PathSampler,
  passage: Passage,
  pickLabel: (scores: Float64Array) => number,
  { steps: fixedSteps }: IgOptions,
  signal?: AbortSignal,
): Promise<Attributed> {
  const { tokenizer, settings } = reader;
  const pieces = await tokenizer.pieces(passage.text);
  const [windows] = await reader.windows([pieces.ids], signal);
  const scores = reader.scoresOf(windows);
  const label = pickLabel(scores);
  const weights = new Float64Array(passage.tokens.length);
  // White space may have pieces, but with no word to blame the text is its own baseline.
  if (weights.length === 0) {
    return {
      scores,
      label,
      attribution: { weights, baselineScore: scores[label], delta: 0, steps: 0, converged: true },
    };
  }

  const shares = reader.shares(windows, label);
  const counted = windows
    .map((window, index) => ({ ...window, share: shares[index] }))
    .filter(({ share }) => share > 0);
  const maxSteps = stepsAllowed(sum(counted.map(({ ids }) => tokenizer.framed(ids).length)), fixedSteps);
  const owners = ownersOf(pieces.spans, passage.tokens);
  let [baselineScore, steps] = [0, 0];
  for (const { start, ids, share } of counted) {
    const path = {
      ids: tokenizer.framed(ids),
      baseline: tokenizer.framed(ids.map(() => settings.padId!)),
      label,
    };
    const sample: Sample = (positions) => sampler.sample(path, positions, signal);
    const integral = await (fixedSteps
      ? integrateFixed(sample, fixedSteps)
      : integrateAdaptive(sample, maxSteps));
    for (const piece of ids.keys()) {
      const words = owners[start + piece];
      for (const word of words)
        weights[word] += (share * integral.weights[tokenizer.prefix.length + piece]) / words.length;
    }
    baselineScore += share * integral.baselineScore;
    steps = Math.max(steps, integral.steps);
  }
  const delta = sum(weights) - (scores[label] - baselineScore);
  return {
    scores,
    label,
    attribution: { weights, baselineScore, delta, steps, converged: Math.abs(delta) < TOLERANCE },
  };
}

function stepsAllowed(tokens: number, fixedSteps?: number): number {
  const needed = fixedSteps ?? FIRST_POINTS.length;
  if (needed * tokens > MAX_TOKEN_STEPS) {
    throw new LimitError(
      `IG would take ${needed} steps over ${tokens} tokens; the limit for a text is ${MAX_TOKEN_STEPS} steps times tokens.`,
      fixedSteps ? 'ig.steps' : 'text',
    );
  }
  return Math.min(MAX_ADAPTIVE_STEPS, Math.floor(MAX_TOKEN_STEPS / tokens));
}
