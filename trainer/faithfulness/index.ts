import type { Dataset, Example } from '../../core/data/dataset.js';
import { InputError, LimitError } from '../../core/errors.js';
import { goalFor } from '../../core/explainers/counterfactual/goal.js';
import { weightedTokens } from '../../core/explainers/explainer.js';
import { METHODS, UNSIGNED_METHODS } from '../../core/explainers/index.js';
import { blamedSpans } from '../../core/explainers/spans.js';
import type { Model } from '../../core/model.js';
import { Random } from '../../core/random.js';
import { mean } from '../evaluation/metrics.js';
import { erase } from './erasure.js';
import { spanF1 } from './span-f1.js';

const DEFAULT_LIMIT = { light: 1000, heavy: 20 };

export interface FaithfulnessOptions {
  /** The score to explain, as in `model.explain`. */
  label?: string;
  /** The most rows to explain, drawn with a fixed seed. Default 1,000, or 20 for a heavy network. */
  limit?: number;
}

/** Method, then figure. */
type Figures = Record<string, Record<string, number>>;

/**
 * Measures each method beside a `random` ranking, all on the same rows. Comprehensiveness (higher is better)
 * and sufficiency (lower is better) are means over the rows that the model gives the label, and `spanF1` is
 * the mean over the rows with spans. Rows that are past a method's limits are left out.
 *
 * @example
 * const { ig, random } = await evaluateExplanations(model, await readDataset('spans.csv'));
 * ig.comprehensiveness > random.comprehensiveness; // true
 */
export async function evaluateExplanations(
  model: Model,
  dataset: Dataset,
  { label, limit = DEFAULT_LIMIT[model.network.cost] }: FaithfulnessOptions = {},
): Promise<Figures> {
  if (!Number.isInteger(limit) || limit < 1)
    throw new InputError('limit must be a whole number from 1.', 'limit');
  const random = new Random(0);
  const rows: Figures[] = [];
  for (const example of random.shuffle([...dataset.examples])) {
    if (rows.length === limit) break;
    try {
      const row = await measure(model, example, label, random);
      if (row) rows.push(row);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
    }
  }
  const names = [...methodsOf(model), 'random'];
  return Object.fromEntries(
    names.map((name) => [name, { ...meansOf(rows.map((row) => row[name])), rows: rows.length }]),
  );
}

function methodsOf({ manifest }: Model): typeof METHODS {
  return METHODS.filter((method) => !manifest.card.unsupported?.[method]);
}

async function measure(
  model: Model,
  { text, spans }: Example,
  labelName: string | undefined,
  random: Random,
): Promise<Figures | undefined> {
  const { network, manifest } = model;
  const {
    passages: [passage],
    pickLabel,
  } = model.subject([text], labelName);
  const [scores] = await network.score([passage]);
  const label = pickLabel(scores);
  const goal = goalFor(manifest, label, scores);
  const hasLabel = passage.tokens.length > 0 && !goal.isMet(scores);
  if (!hasLabel && !spans) return undefined;

  const methods = methodsOf(model);
  const [{ explanations }] = await model.explain([text], { methods, label: labelName });
  const chance = passage.tokens.map(() => random.next());
  const weightsByName = methods.map((method): [string, number[]] => {
    const sign = UNSIGNED_METHODS.includes(method) ? 1 : goal.sign;
    return [method, explanations[method]!.tokens.map(({ weight }) => sign * weight)];
  });

  const row: Figures = {};
  for (const [name, weights] of [...weightsByName, ['random', chance] as const]) {
    row[name] = {};
    if (hasLabel) {
      const ranking = [...weights.keys()].sort((a, b) => weights[b] - weights[a] || chance[b] - chance[a]);
      const { without, alone } = await erase(network, passage, label, ranking);
      row[name].comprehensiveness = goal.sign * (scores[label] - without);
      row[name].sufficiency = goal.sign * (scores[label] - alone);
    }
    if (spans) row[name].spanF1 = spanF1(blamedSpans(weightedTokens(passage, weights)), spans);
  }
  return row;
}

/** Each figure's mean over the rows that have it. */
function meansOf(rows: Record<string, number>[]): Record<string, number> {
  const figures = [...new Set(rows.flatMap((row) => Object.keys(row)))].sort();
  return Object.fromEntries(
    figures.map((figure) => {
      const values = rows.filter((row) => figure in row).map((row) => row[figure]);
      return [figure, mean(values)];
    }),
  );
}
