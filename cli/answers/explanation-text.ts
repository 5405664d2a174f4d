import { Chalk, type ChalkInstance, type ColorSupportLevel } from 'chalk';
import { UNSIGNED_METHODS, type Explanations, type Method } from '../../core/explainers/index.js';
import type { ExplainedPrediction, Explanation } from '../../core/results.js';
import { fixed, signed } from '../../trainer/evaluation/figures.js';
import { excerpt, oneLine } from '../tables.js';
import { printable } from '../terminal.js';
import { verdictOf } from './prediction-text.js';

const TOP_WORDS = 8;
/** Shades are relative to the strongest word, or to this, so that a text of weak words stays pale. */
const MIN_SCALE = 0.2;
const FAINTEST = 0.05;

const HUES = {
  red: { rgb: [255, 90, 90], basic: 'bgRedBright' },
  blue: { rgb: [90, 170, 255], basic: 'bgCyanBright' },
  yellow: { rgb: [255, 200, 40], basic: 'bgYellowBright' },
} as const;

/** For each method: the text with its words shaded, the score, and the strongest words with their weights. */
export function explanationText(text: string, result: ExplainedPrediction, level: ColorSupportLevel): string {
  const chalk = new Chalk({ level });
  const { explanations, scores } = result;
  const sections = (Object.entries(explanations) as [Method, Explanation][]).map(([method, explanation]) => {
    const score = chalk.bold(`${oneLine(explanation.label)} ${fixed(scores[explanation.label])}`);
    const lines = [`${score} (${verdictOf(result)})  ${chalk.dim(captionOf(method, explanations))}`];
    if (method === 'counterfactual') lines.push(...rewording(explanations.counterfactual!));
    else lines.push(...strongest(explanation));
    return [shaded(text, method, explanation, chalk), ...lines].join('\n  ');
  });
  return `${sections.join('\n\n')}\n\n`;
}

function captionOf(method: Method, { ig, lime }: Explanations): string {
  if (method === 'lime') return `lime, R² ${fixed(lime!.r2)}`;
  if (method !== 'ig') return method;
  return `ig, from ${fixed(ig!.baselineScore)} for no words${ig!.converged === false ? ', not converged' : ''}`;
}

function strongest({ tokens }: Explanation): string[] {
  return tokens
    .filter(({ weight }) => Math.abs(weight) >= 0.001)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
    .slice(0, TOP_WORDS)
    .map(({ text, weight }) => `${signed(weight)}  ${excerpt(text)}`);
}

function rewording({
  found,
  tokens,
  score,
  threshold,
}: NonNullable<Explanations['counterfactual']>): string[] {
  if (!found) return [`No removal of words was found that crosses ${fixed(threshold)}.`];
  const words = tokens.filter(({ weight }) => weight > 0).map(({ text }) => excerpt(text));
  return [words.length > 0 ? `${fixed(score)} without: ${words.join(', ')}` : 'No word has to go.'];
}

/** Red is toward harm or negative sentiment, and blue away from it. Yellow is for methods with no direction. */
function shaded(text: string, method: Method, { label, tokens }: Explanation, chalk: ChalkInstance): string {
  const scale = tokens.reduce((most, { weight }) => Math.max(most, Math.abs(weight)), MIN_SCALE);
  const isUnsigned = UNSIGNED_METHODS.includes(method);
  let output = '';
  let position = 0;
  for (const { start, end, weight } of tokens) {
    const strength = (isUnsigned ? weight : Math.abs(weight)) / scale;
    if (start < position || strength < FAINTEST) continue;
    const hue = HUES[isUnsigned ? 'yellow' : weight > 0 === (label === 'positive') ? 'blue' : 'red'];
    const [red, green, blue] = hue.rgb.map((full) => Math.round(255 - (255 - full) * (0.2 + 0.8 * strength)));
    const shade = chalk.level === 1 ? chalk.black[hue.basic] : chalk.black.bgRgb(red, green, blue);
    output += printable(text.slice(position, start)) + shade(printable(text.slice(start, end)));
    position = end;
  }
  return output + printable(text.slice(position));
}
