import { Plot, toSvg } from '../../trainer/audit/svg.js';
import { mean } from '../../trainer/evaluation/metrics.js';
import { classification, meanAttributions, quality, rowsWithAny } from './figures.js';
import { TOXIC_WORDS } from './published.js';
import { overSeeds, type Sections, type Study } from './study.js';
import { table } from './table.js';

const FRACTIONS = [0.01, 0.05, 0.1, 0.2];
const CASES = FRACTIONS.flatMap((fraction) => ['no prior', 'prior'].map((kind) => ({ fraction, kind })));
const NAMES = CASES.map(({ fraction, kind }) => `${fraction * 100}%, ${kind}`);

/** @param accuracies for each case, one for each seed */
function plotOf(accuracies: number[][], ruleAccuracy: number): string {
  const points = accuracies.map((values, index) => ({
    ...CASES[index],
    mean: mean(values),
    low: Math.min(...values),
    high: Math.max(...values),
  }));
  const at = { x: 'fraction', y: 'mean' };
  return toSvg({
    marginLeft: 55,
    marginRight: 70,
    style: { background: 'white', color: 'black', fontSize: '12px' },
    x: { type: 'log', label: 'Share of the training data', ticks: FRACTIONS, tickFormat: '.0%' },
    y: { label: 'Test accuracy', grid: true },
    color: { range: ['#d55e00', '#0072b2'] },
    marks: [
      Plot.ruleY([ruleAccuracy], { strokeDasharray: '4' }),
      Plot.text(['rule'], { y: ruleAccuracy, frameAnchor: 'right', textAnchor: 'start', dx: 6 }),
      Plot.areaY(points, { x: 'fraction', y1: 'low', y2: 'high', fill: 'kind', fillOpacity: 0.15 }),
      Plot.line(points, { ...at, stroke: 'kind', marker: true }),
      Plot.text(points.slice(0, 2), {
        ...at,
        text: 'kind',
        fill: 'kind',
        textAnchor: 'start',
        dx: 8,
        dy: 10,
      }),
    ],
  });
}

/** Figure 1 and Table 8: the toxic-term prior on small shares of the data. */
export async function scarceData(study: Study): Promise<{ sections: Sections; svg: string }> {
  const { runs, test, toxicTerms } = study;
  const results = await overSeeds(
    study,
    CASES,
    ({ fraction, kind }, seed) => runs.scarce(fraction, seed, kind === 'prior'),
    async (model) => ({
      scarce: await quality(model, test),
      toxic: await meanAttributions(model, test, TOXIC_WORDS),
    }),
  );
  const flagged = rowsWithAny(test, toxicTerms);
  const ruleScores = test.texts.map((_, row) => Number(flagged.has(row)));
  const rule = classification(ruleScores, test);
  const ruleCells = Object.values(rule).map((value) => value.toFixed(3));
  const accuracies = results.map((ofCase) => ofCase.map(({ scarce }) => scarce.Accuracy));
  return {
    sections: {
      scarce: `${table('scarce', NAMES, results)}\n| Rule: any toxic term | ${ruleCells.join(' | ')} |`,
      toxic: table('toxic', NAMES, results),
    },
    svg: plotOf(accuracies, rule.Accuracy),
  };
}
