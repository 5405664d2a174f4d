import { markdownTable } from '../docs.js';
import { fairness, quality } from './figures.js';
import { measure, type Sections, type Study } from './study.js';

/** How each prior's weight bears on quality and on bias. */
export async function lambdaSections({ runs, dev, templates, identityTerms }: Study): Promise<Sections> {
  const searches = [
    {
      name: 'Identity terms, all data',
      weights: [1, 1e2, 1e4, 1e6],
      fileOf: (weight: number) => runs.withLambda(weight),
    },
    {
      name: 'Toxic terms, 1%',
      weights: [0.3, 3, 30, 1e3],
      fileOf: (weight: number) => runs.scarce(0.01, 1, true, weight),
    },
  ];
  const rows = [];
  for (const { name, weights, fileOf } of searches) {
    for (const weight of weights) {
      const figures = await measure(fileOf(weight), async (model) => {
        const { F1, AUC } = await quality(model, dev);
        return [F1, AUC, (await fairness(model, templates, identityTerms)).FPED];
      });
      rows.push([name, weight, ...figures.map((value) => value.toFixed(3))]);
    }
  }
  return { lambda: markdownTable(['Prior', 'Lambda', 'Dev F1', 'Dev AUC', 'Templates FPED'], rows) };
}
