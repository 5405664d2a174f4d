import { groupBy } from '../../core/collections.js';
import type { Model } from '../../core/model.js';
import { applyRules } from '../moderation/moderate.js';
import { toFault, type Job, type Outcome, type Task } from './protocol.js';

/** A job's results as a JSON array, so that the main thread only passes them on. */
export type Encoded = string | Uint8Array<ArrayBuffer>;

/** A short string is cheaper to copy between threads than a buffer is to make and hand over. */
const LONGEST_STRING = 16_384;
const encoder = new TextEncoder();

function encode(results: unknown[]): Encoded {
  const json = JSON.stringify(results);
  return json.length > LONGEST_STRING ? encoder.encode(json) : json;
}

function resultsOf(model: Model, task: Task, texts: string[], signal: AbortSignal): Promise<unknown[]> {
  switch (task.op) {
    case 'predict':
      return model.predict(texts, signal);
    case 'explain':
      return model.explain(texts, { ...task.options, signal });
    case 'moderate':
      return applyRules(model, texts, task.rules, signal);
    case 'neighbors':
      return model.neighbors(texts[0], task.limit);
  }
}

async function runTogether(jobs: Job[], model: Model, signal: AbortSignal): Promise<Outcome<Encoded>[]> {
  try {
    const texts = jobs.flatMap((job) => job.texts);
    const results = await resultsOf(model, jobs[0].task, texts, signal);
    return jobs.map((job) => {
      const own = jobs.length === 1 ? results : results.splice(0, job.texts.length);
      return { value: encode(own) };
    });
  } catch (error) {
    if (jobs.length === 1) return [{ fault: toFault(error) }];
    // One request's fault must not fail those that share its batch.
    return (await Promise.all(jobs.map((job) => runTogether([job], model, signal)))).flat();
  }
}

/** Jobs that ask the same of the same model go through it as one batch. */
export async function runJobs(
  jobs: Job[],
  models: Map<number, Model>,
  signal: AbortSignal,
): Promise<Outcome<Encoded>[]> {
  const groups = groupBy(jobs.keys(), (index) => {
    const { fd, task } = jobs[index];
    return task.op === 'neighbors' ? index : fd + JSON.stringify(task);
  });
  const outcomes: Outcome<Encoded>[] = [];
  for (const indexes of groups.values()) {
    const group = indexes.map((index) => jobs[index]);
    const own = await runTogether(group, models.get(group[0].fd)!, signal);
    for (const [position, index] of indexes.entries()) outcomes[index] = own[position];
  }
  return outcomes;
}
