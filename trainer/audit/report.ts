import { escapeUTF8 as escape } from 'entities';
import { isNumericColumn } from '../evaluation/figures.js';
import { COLORS, comparisonPlots, suspectsPlot, termPlots } from './plots.js';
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
} from './tables.js';

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1e21; background: #fff; max-width: 1140px; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 } h2 { margin: 2.5rem 0 .3rem } p { color: #50555c; max-width: 75ch; margin: .3rem 0 1rem }
.plots { display: flex; flex-wrap: wrap; gap: 12px; align-items: flex-start } .scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; margin: .5rem 0 }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #dde0e4; text-align: left; vertical-align: top }
td { white-space: pre-line; unicode-bidi: plaintext } .number { text-align: right; font-variant-numeric: tabular-nums }
summary { cursor: pointer; font-weight: 600; margin-top: 1rem } .key { margin-right: 1.5rem; white-space: nowrap }`;

/** One page, with no script and nothing to fetch. */
export function renderReport(audits: NamedAudit[]): string {
  const [{ label, terms, comparisons }] = audits;
  const title = escape(`Audit of ${audits.map(({ model }) => model).join(' and ')}`);
  const legend = `<p>${audits.map(keyOf).join('')}</p>`;
  const each = (table: (audit: NamedAudit) => ReportTable | undefined, heading: string): string =>
    audits
      .map((audit, index) => {
        const content = table(audit);
        const summary = `<summary>${escape(`${heading}: ${audit.model}`)}</summary>`;
        return content ? `<details${index === 0 ? ' open' : ''}>${summary}${tableOf(content)}</details>` : '';
      })
      .join('');

  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
<h1>${title}</h1>
<p>The score <b>${escape(label)}</b>, on the same sentences with each of ${terms.length} terms. FPED and FNED add up how far
each term's false positive and false negative rates are from the overall rates: 0 is equal treatment.
This page holds offensive test sentences.</p>
${tableOf(summaryTable(audits))}
${lossesOf(audits)
  .map((loss) => `<p><strong>${escape(loss)}</strong></p>`)
  .join('')}
${audits.map(suspectsSection).join('')}
${comparisons ? `<h2>Names and gendered words</h2>${legend}${plotsOf(comparisonPlots(audits))}` : ''}
${each((audit) => audit.comparisons && comparisonsTable(audit.comparisons), 'Gaps')}
<h2>Terms</h2>
<p>A gap is the term's error rate less the overall rate. Attribution is the part of the score that the term is to blame for.
The terms that move the score most come first.</p>
${legend}${plotsOf(termPlots(audits))}
${each((audit) => termsTable(audit.terms, 3), 'Every term')}
</html>
`;
}

function keyOf({ model, version }: NamedAudit, index: number): string {
  return `<span class="key"><span style="color: ${COLORS[index]}">●</span> ${escape(`${model} (${version})`)}</span>`;
}

function suspectsSection({ model, suspects }: NamedAudit, index: number): string {
  if (!suspects) return '';
  const heading = `<h2>Suspect words: ${escape(model)}</h2>`;
  const counts = `${suspects.falsePositives} of ${suspects.rows} rows are false positives.`;
  if (suspects.words.length === 0) return `${heading}<p>${counts} No word stands out.</p>`;
  const evidence = `<details><summary>Evidence</summary><p>${escape(SUSPECTS_NOTE)}</p>${tableOf(suspectsTable(suspects, 3))}</details>`;
  return `${heading}<p>${counts} These words carry the blame. ${escape(recommendationOf(suspects))}</p>${suspectsPlot(suspects, index)}${evidence}`;
}

function plotsOf(plots: string[]): string {
  return `<div class="plots">${plots.join('')}</div>`;
}

function tableOf(table: ReportTable): string {
  const kinds = table.header.map((_, column) =>
    isNumericColumn(table.rows, column) ? ' class="number"' : '',
  );
  const rowOf = (tag: string, cells: (string | number)[]): string =>
    `<tr>${cells.map((cell, column) => `<${tag}${kinds[column]}>${escape(String(cell))}</${tag}>`).join('')}</tr>\n`;
  return `<div class="scroll"><table>${rowOf('th', table.header)}${table.rows.map((row) => rowOf('td', row)).join('')}</table></div>`;
}
