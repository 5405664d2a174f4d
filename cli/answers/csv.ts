import { sameName } from '../../core/data/names.js';
import { toSpreadsheetCsv } from '../../core/data/spreadsheet.js';
import type { Row } from '../../core/data/table.js';
import type { Manifest } from '../../core/manifest.js';
import type { Prediction } from '../../core/results.js';
import type { Moderation } from '../../service/moderation/moderate.js';
import { reasonsText } from './moderation-text.js';

/** The input's columns, then ours under names that differ from them. */
export function csvHeader({ labels }: Manifest, columns: string[], moderates: boolean): string {
  const ours = [
    ...labels.map((label) => `${label}_score`),
    ...(moderates ? ['decision', 'reasons', 'redacted'] : ['predicted_labels']),
    'language',
    'language_supported',
  ];
  const distinct = ours.map((base) => {
    let name = base;
    for (let copy = 2; columns.some((column) => sameName(column, name)); copy++) name = `${base}_${copy}`;
    return name;
  });
  return toSpreadsheetCsv([[...columns, ...distinct]]);
}

export function csvRows(
  manifest: Manifest,
  columns: number,
  rows: Row[],
  results: (Prediction | Moderation)[],
): string {
  return toSpreadsheetCsv(
    results.map((result, index) => [
      ...Array.from({ length: columns }, (_, column) => rows[index].cells[column]),
      ...manifest.labels.map((label) => result.scores[label]),
      ...('decision' in result
        ? [result.decision, reasonsText(result), result.redacted]
        : [result.labels.join(' ')]),
      result.language.code,
      String(result.language.supported),
    ]),
  );
}
