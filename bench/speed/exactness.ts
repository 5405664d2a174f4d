import { loadModel } from '../../core/index.js';
import { markdownTable } from '../docs.js';
import { numbered, runPeer } from './peer.js';
import { MODEL, type Setting } from './setting.js';

const TOLERANCE = 1e-4;
const AGAINST_CAPTUM = { ofEachKind: 8, mostWords: 80 };

export async function exactness({ comments, reader, model }: Setting): Promise<string> {
  const loaded = await loadModel(MODEL, { device: 'cpu' });
  const results = await loaded.explain(comments);
  await loaded.release();
  const weights = results.map(({ explanations }) => explanations.ig!.tokens.map(({ weight }) => weight));
  const gaps = results.map(({ scores, explanations: { ig } }, index) =>
    Math.abs(
      weights[index].reduce((sum, weight) => sum + weight, 0) - (scores[ig!.label] - ig!.baselineScore),
    ),
  );

  const chosen = [true, false].flatMap((flagged) =>
    [...results.keys()]
      .filter(
        (index) =>
          results[index].labels.length > 0 === flagged && weights[index].length <= AGAINST_CAPTUM.mostWords,
      )
      .slice(0, AGAINST_CAPTUM.ofEachKind),
  );
  const captum = runPeer<number[][]>('attributions', 2, {
    model,
    ...numbered(
      reader,
      chosen.map((index) => comments[index]),
    ),
  });
  const differences = chosen.flatMap((index, row) =>
    weights[index].map((weight, token) => Math.abs(weight - captum[row][token])),
  );

  const checks: [string, number][] = [
    [`Sum of the weights against \`score - baselineScore\`, ${comments.length} comments`, Math.max(...gaps)],
    [
      `Each weight against Captum at 5,000 steps, ${chosen.length} comments, half of them flagged`,
      Math.max(...differences),
    ],
  ];
  if (checks.some(([, worst]) => !(worst < TOLERANCE))) process.exitCode = 1;
  return markdownTable(
    ['Check', 'Largest difference'],
    checks.map(([check, worst]) => [check, worst.toExponential(1)]),
  );
}
