import {
  comparisonsTable,
  lossesOf,
  recommendationOf,
  summaryTable,
  SUSPECTS_NOTE,
  suspectsTable,
  termsTable,
  type NamedAudit,
  type ReportTable,
} from '../../trainer/audit/tables.js';
import { oneLine, sections, table } from '../tables.js';

const SHOWN = 15;

export function auditText(audits: NamedAudit[]): string {
  const [{ label, terms, suspects }] = audits;
  const summary = summaryTable(audits);
  return sections([
    titled(`Audit of the score "${label}" with ${terms.length} terms`, summary, Infinity),
    ...audits.flatMap(({ model, terms, comparisons, suspects }) => [
      comparisons && titled(`Names and gendered words: ${model}`, comparisonsTable(comparisons)),
      titled(`Terms, the worst treated first: ${model}`, termsTable(terms, 1)),
      suspects?.words.length === 0 && `No suspect words in ${suspects.rows} rows: ${oneLine(model)}`,
      !!suspects?.words.length &&
        `${titled(`Suspect words: ${model}`, suspectsTable(suspects, 1))}\n${SUSPECTS_NOTE}`,
    ]),
    // The conclusions come last, where a terminal leaves them in view.
    suspects && oneLine(recommendationOf(suspects)),
    lossesOf(audits).map(oneLine).join('\n'),
  ]);
}

function titled(title: string, { header, rows }: ReportTable, shown = SHOWN): string {
  const more = rows.length > shown ? `\n(${rows.length - shown} more with --html or --json)` : '';
  return `${oneLine(title)}\n${table(header, rows.slice(0, shown))}${more}`;
}
