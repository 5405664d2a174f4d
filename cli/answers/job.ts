import { rowError } from '../../core/data/lines.js';
import type { Row } from '../../core/data/table.js';
import { LimitError } from '../../core/errors.js';
import type { ExplainOptions, Model } from '../../core/model.js';
import { applyRules } from '../../service/moderation/moderate.js';
import type { Rules } from '../../service/moderation/policy.js';
import { csvHeader, csvRows } from './csv.js';
import { explanationText } from './explanation-text.js';
import { MODERATION_HEADER, moderationLine, moderationText } from './moderation-text.js';
import { predictionBars, predictionHeader, predictionLines } from './prediction-text.js';

/** What to print for each row. It is plain data, so that a worker thread can be given it. */
export interface Job {
  /** Absent for a text from the command line. */
  path?: string;
  /** With neither, the scores alone. */
  explain?: ExplainOptions;
  rules?: Rules;
  output: 'text' | 'json' | 'csv';
  /** The number of input columns that CSV output keeps. */
  columns: number;
  /** chalk's level: 0 is no colour. */
  colorLevel: 0 | 1 | 2 | 3;
}

/** Slow work goes a row at a time, so that answers flow and a refusal names its line. */
export function batchSizeOf({ network }: Model, { explain, rules }: Job): number {
  if (network.cost === 'heavy') return explain || rules ? 1 : 32;
  return explain?.methods?.some((method) => method !== 'ig') ? 1 : 128;
}

/** What comes before the rows. */
export function headerOf(
  { manifest }: Model,
  { path, explain, rules, output }: Job,
  columns: string[],
): string {
  if (output === 'csv') return csvHeader(manifest, columns, rules !== undefined);
  if (output === 'json' || explain || !path) return '';
  return rules ? MODERATION_HEADER : predictionHeader(manifest);
}

/** The output for some rows. */
export async function answer(model: Model, job: Job, rows: Row[]): Promise<string> {
  const texts = rows.map(({ text }) => text);
  if (job.rules) {
    const results = await applyRules(model, texts, job.rules);
    if (job.output === 'json') return jsonLines(results);
    if (job.output === 'csv') return csvRows(model.manifest, job.columns, rows, results);
    return results.map(job.path ? moderationLine : moderationText).join('');
  }
  if (!job.explain) {
    const results = await model.predict(texts);
    if (job.output === 'json') return jsonLines(results);
    if (job.output === 'csv') return csvRows(model.manifest, job.columns, rows, results);
    return job.path
      ? predictionLines(model.manifest, texts, results)
      : predictionBars(model.manifest, results[0]);
  }
  const results = await model.explain(texts, job.explain).catch((error: unknown) => {
    const isRowAtFault = error instanceof LimitError && rows.length === 1;
    throw isRowAtFault && job.path ? rowError(job.path, rows[0].line, error.message) : error;
  });
  if (job.output === 'json') return jsonLines(results);
  return results.map((result, index) => explanationText(texts[index], result, job.colorLevel)).join('');
}

function jsonLines(results: object[]): string {
  return results.map((result) => `${JSON.stringify(result)}\n`).join('');
}
