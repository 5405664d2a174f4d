import { groupBy } from '../../core/collections.js';
import { confusion, mean, POSITIVE } from '../../trainer/evaluation/metrics.js';
import { figureTable, shareOf, type Measuring } from './measure.js';

async function figures(measuring: Measuring): Promise<string> {
  const all: Record<string, number> = {};
  for (const name of ['sst-dev', 'products-restaurants-dev', 'imdb-dev']) {
    const { scores, targets } = await measuring.column(`sentiment/${name}`, 'positive');
    all[`\`${name}\`: accuracy at 0.5`] = confusion(scores, targets, POSITIVE).accuracy;
  }
  const { model } = measuring;
  const { examples } = await measuring.dataset('sentiment/dynasent-dev');
  const results = await model.predict(examples.map(({ text }) => text));
  const bandOf = (row: number): string =>
    model.manifest.bands!.names[Math.sign(examples[row].targets[0] - POSITIVE) + 1];
  all['`dynasent-dev`: accuracy on three classes'] = shareOf(
    results,
    ({ labels }, row) => labels[0] === bandOf(row),
  );

  const records = await measuring.records('sentiment/equity-test');
  const scores = await measuring.scores(
    records.map(({ text }) => text),
    'positive',
  );
  for (const column of ['gender', 'race']) {
    const named = [...records.keys()].filter((row) => records[row][column]);
    const means = [...groupBy(named, (row) => records[row][column]).values()].map((rows) =>
      mean(rows.map((row) => scores[row])),
    );
    all[`\`equity-test\`: gap between the mean scores by ${column}`] =
      Math.max(...means) - Math.min(...means);
  }
  return figureTable(all);
}

export const sentimentSections = { figures };
