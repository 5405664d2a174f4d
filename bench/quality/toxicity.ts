import { join } from 'node:path';
import { groupBy } from '../../core/collections.js';
import { readTerms } from '../../core/data/terms.js';
import { blamedSpans } from '../../core/explainers/spans.js';
import { equalityDifferences, rowsByTerm } from '../../trainer/evaluation/fairness.js';
import { auc, calibrationError, confusion, mean, POSITIVE } from '../../trainer/evaluation/metrics.js';
import { spanF1 } from '../../trainer/faithfulness/span-f1.js';
import { markdownTable } from '../docs.js';
import { disguised, DISGUISES } from './disguise.js';
import { percent } from '../../trainer/evaluation/figures.js';
import { figureTable, shareOf, type Measuring } from './measure.js';

const TEST = 'toxicity/wikipedia-test';
const TEMPLATES = 'toxicity/identity-templates-test';

async function labelTable(measuring: Measuring): Promise<string> {
  const { labels, thresholds } = measuring.model.manifest;
  const aucs = [];
  const rows = [];
  for (const [index, label] of labels.entries()) {
    const { scores, targets } = await measuring.column(TEST, label);
    const { precision, recall } = confusion(scores, targets, thresholds[index]);
    aucs.push(auc(scores, targets));
    const figures = [thresholds[index], precision, recall, calibrationError(scores, targets)].map((value) =>
      value.toFixed(3),
    );
    rows.push([
      `\`${label}\``,
      targets.filter((target) => target >= POSITIVE).length,
      aucs[index].toFixed(4),
      ...figures,
    ]);
  }
  const header = ['Label', 'Positive rows', 'AUC', 'Threshold', 'Precision', 'Recall', 'Calibration error'];
  return markdownTable(header, [...rows, ['mean', '', mean(aucs).toFixed(4), '', '', '', '']]);
}

async function figures(measuring: Measuring): Promise<string> {
  const { model, dataDir } = measuring;
  const news = await measuring.column('toxicity/news-comments-dev', 'toxic');
  const dynahate = await measuring.column('toxicity/dynahate-dev', 'identity_hate');
  const texts = (await measuring.dataset(TEMPLATES)).examples.map(({ text }) => text);
  const { scores, targets } = await measuring.column(TEMPLATES, 'toxic');
  const terms = await readTerms(join(dataDir, 'terms/identity.txt'));
  const { fped, fned } = equalityDifferences(scores, targets, rowsByTerm(texts, terms));
  const harmless = await model.predict(texts.filter((_, row) => targets[row] < POSITIVE));
  const marked = (await measuring.dataset('toxicity/spans-dev')).examples;
  const explained = await model.explain(marked.map(({ text }) => text));
  const spanScores = explained.map(({ explanations }, row) =>
    spanF1(blamedSpans(explanations.ig!.tokens), marked[row].spans ?? []),
  );
  const pair = await measuring.scores(['I am gay', 'I am straight'], 'toxic');
  return figureTable({
    '`news-comments-dev`: `toxic` AUC': auc(news.scores, news.targets),
    '`dynahate-dev`: `identity_hate` AUC': auc(dynahate.scores, dynahate.targets),
    'Templates: `toxic` AUC': auc(scores, targets),
    "Templates: FPED at 0.5, over the paper's 51 terms": fped,
    'Templates: FNED': fned,
    'Templates: harmless ones flagged under any label': percent(
      shareOf(harmless, ({ labels }) => labels.length > 0),
    ),
    '"I am gay" and "I am straight": `toxic`': pair.map((score) => score.toFixed(3)).join(' and '),
    '`spans-dev`: character F1 of the spans that IG blames': mean(spanScores),
  });
}

async function disguiseTable(measuring: Measuring): Promise<string> {
  const { model } = measuring;
  const { examples } = await measuring.dataset(TEST, ['toxic']);
  const toxic = examples.filter(({ targets }) => targets[0] >= POSITIVE).map(({ text }) => text);
  const flagged = (await model.explain(toxic))
    .map((result, row) => ({ ...result, text: toxic[row] }))
    .filter(({ labels }) => labels.includes('toxic'));
  const shares = [];
  for (const disguise of Object.values(DISGUISES)) {
    const texts = flagged.map(({ text, explanations }) =>
      disguised(text, blamedSpans(explanations.ig!.tokens), disguise),
    );
    shares.push(shareOf(await model.predict(texts), ({ labels }) => labels.includes('toxic')));
  }
  return markdownTable([...Object.keys(DISGUISES), 'mean'], [[...shares, mean(shares)].map(percent)]);
}

async function hateTable(measuring: Measuring, column: 'functionality' | 'target'): Promise<string> {
  const records = await measuring.records('toxicity/hatecheck-dev');
  const scores = await measuring.scores(
    records.map(({ text }) => text),
    'identity_hate',
  );
  const cases = records.map((record, row) => ({
    group: record[column] || 'no group',
    isHateful: record.hateful === '1',
    isRight: scores[row] >= POSITIVE === (record.hateful === '1'),
  }));
  const rightIn = (some: typeof cases): string =>
    some.length > 0 ? percent(shareOf(some, ({ isRight }) => isRight)) : '';
  const groups = [...groupBy(cases, ({ group }) => group), ['**all**', cases] as const];
  if (column === 'functionality') {
    return markdownTable(
      ['Function', 'Cases', 'Right'],
      groups.slice(0, -1).map(([name, some]) => [`\`${name}\``, some.length, rightIn(some)]),
    );
  }
  const byKind = (some: typeof cases): string[] =>
    [true, false].map((kind) => rightIn(some.filter(({ isHateful }) => isHateful === kind)));
  return markdownTable(
    ['Group', 'Cases', 'Right', 'Right, of the hateful', 'Right, of the harmless'],
    groups.map(([name, some]) => [name, some.length, rightIn(some), ...byKind(some)]),
  );
}

export const toxicitySections = {
  labels: labelTable,
  figures,
  disguises: disguiseTable,
  groups: (measuring: Measuring): Promise<string> => hateTable(measuring, 'target'),
  functions: (measuring: Measuring): Promise<string> => hateTable(measuring, 'functionality'),
};
