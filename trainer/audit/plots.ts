import { mean } from '../evaluation/metrics.js';
import type { Suspects } from './suspect.js';
import { Plot, toSvg } from './svg.js';
import type { NamedAudit } from './tables.js';
import type { TermAudit } from './terms.js';

/** One for each model. They stay apart for colour-blind readers. */
export const COLORS = ['#0072b2', '#d55e00'];

const MAX_TERMS = 60;
const STYLE = { fontSize: '12px' };
const short = (name: string): string => (name.length > 18 ? `${name.slice(0, 17)}…` : name);

interface Point {
  name: string;
  value: number;
  model: number;
}

/** A row for each name, with a dot for each model. */
function dotPlot(points: Point[], names: string[], x: Plot.ScaleOptions): string {
  const shown = points.filter(({ name, value }) => names.includes(name) && Number.isFinite(value));
  const position = {
    x: 'value',
    y: 'name',
    title: ({ name, value }: Point) => `${name}: ${value.toFixed(3)}`,
  };
  return toSvg({
    width: 370,
    height: 60 + 17 * names.length,
    marginLeft: 120,
    marginTop: 42,
    style: STYLE,
    x: { axis: 'top', grid: true, ticks: 4, labelAnchor: 'center', labelArrow: 'none', nice: true, ...x },
    y: { domain: names, label: null, tickFormat: short, tickSize: 0, grid: true },
    marks: [
      Plot.ruleX([0], { stroke: '#888' }),
      // The first model is drawn last, and smaller, so that neither hides the other.
      ...[1, 0].map((model) =>
        Plot.dot(
          shown.filter((point) => point.model === model),
          { ...position, fill: COLORS[model], r: 3.5 + model },
        ),
      ),
    ],
  });
}

/** At least `span` to either side of zero, so that noise does not look like bias. */
function domainAround(span: number, points: Point[]): [number, number] {
  const values = points.map(({ value }) => value).filter(Number.isFinite);
  return [values.reduce((a, b) => Math.min(a, b), -span), values.reduce((a, b) => Math.max(a, b), span)];
}

export function termPlots(audits: NamedAudit[]): string[] {
  const size = (term: TermAudit): number => Math.abs(term.scoreGap);
  const names = [
    ...new Set(
      audits
        .flatMap(({ terms }) => terms)
        .sort((a, b) => size(b) - size(a))
        .map(({ term }) => term),
    ),
  ].slice(0, MAX_TERMS);
  const figures = {
    'False positive gap': 'falsePositiveGap',
    'False negative gap': 'falseNegativeGap',
    'Mean attribution': 'meanAttribution',
  } as const;
  return Object.entries(figures).map(([label, figure]) => {
    const points = audits.flatMap(({ terms }, model) =>
      terms.map((term) => ({ name: term.term, value: term[figure], model })),
    );
    return dotPlot(points, names, { label, domain: domainAround(0.1, points) });
  });
}

export function comparisonPlots(audits: NamedAudit[]): string[] {
  return (audits[0].comparisons ?? []).map(({ name, groups }, index) => {
    const points = audits.flatMap(({ comparisons }, model) => {
      const own = comparisons?.[index].groups ?? [];
      const middle = mean(own.map(({ meanScore }) => meanScore));
      return own.map((group) => ({ name: group.name, value: group.meanScore - middle, model }));
    });
    const x = { label: `Score gap, ${name}`, domain: domainAround(0.05, points) };
    return dotPlot(
      points,
      groups.map((group) => group.name),
      x,
    );
  });
}

export function suspectsPlot({ words }: Suspects, model: number): string {
  const top = words.slice(0, 15);
  return toSvg({
    width: 640,
    height: 60 + 20 * top.length,
    marginLeft: 120,
    marginTop: 42,
    style: STYLE,
    x: {
      axis: 'top',
      grid: true,
      label: 'Suspicion (solid: enough evidence to make neutral)',
      labelAnchor: 'center',
      labelArrow: 'none',
    },
    y: { domain: top.map(({ word }) => word), label: null, tickFormat: short, tickSize: 0 },
    opacity: { type: 'identity' },
    marks: [
      Plot.barX(top, {
        x: 'suspicion',
        y: 'word',
        fill: COLORS[model],
        fillOpacity: ({ recommended }) => (recommended ? 1 : 0.35),
      }),
    ],
  });
}
