import { TOXICITY_LABELS } from '../../../core/shipped.js';
import { ServiceError } from '../../errors.js';
import { labelOf, type Scores } from './attributes.js';
import type { Call } from './call.js';
import { invalid } from './errors.js';
import { checkScoreType, commentOf, requestReader } from './request.js';
import { SCHEMAS, type SuggestRequest } from './schemas.js';

const read = requestReader<SuggestRequest>(SCHEMAS.SuggestCommentScoreRequest);

function targetsOf({ attributeScores = {} }: SuggestRequest, { model: { manifest } }: Call): Scores {
  const targets: Scores = {};
  for (const [name, { summaryScore }] of Object.entries(attributeScores)) {
    const label = labelOf(name, manifest);
    // Protocol buffers leave out a value of 0.
    const { value = 0, type } = summaryScore ?? {};
    if (!summaryScore || !(value >= 0 && value <= 1))
      throw invalid(`attributeScores.${name}.summaryScore.value must be a number from 0 to 1.`);
    checkScoreType(type, name);
    targets[label] = value;
  }
  if (Object.keys(targets).length === 0) throw invalid('Missing attribute_scores');

  // TOXICITY is the highest of the scores, so training can only bring it to 0 by bringing down all of them.
  if (targets.toxic === 0)
    for (const label of TOXICITY_LABELS) if (manifest.labels.includes(label)) targets[label] ??= 0;
  return targets;
}

/** Saves the suggestion as a row of training data. */
export async function suggestscore(call: Call): Promise<object> {
  const { context, body } = call;
  if (!context.config.feedback)
    throw new ServiceError(403, 'Nothing was saved: the service was started without --feedback.');
  const request = read(body);
  await context.appendFeedback({ text: commentOf(request), ...targetsOf(request, call) });
  return { clientToken: request.clientToken };
}
