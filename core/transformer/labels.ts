import { InputError } from '../errors.js';
import type { Manifest } from '../manifest.js';
import { TOXICITY_LABELS } from '../shipped.js';
import type { Config } from './export.js';

/** The config's labels, renamed by the map. Transformers leaves its default names out of a config. */
export function labelsOf({ id2label }: Config, count: number, map: Record<string, string>): string[] {
  const own = Array.from({ length: count }, (_, index) => (id2label ? id2label[index] : `LABEL_${index}`));
  if (id2label && (Object.keys(id2label).length !== count || !own.every(Boolean))) {
    throw new InputError(
      `The graph gives ${count} logits, so id2label in config.json must name 0 to ${count - 1}.`,
    );
  }
  const names = [...own];
  for (const [from, to] of Object.entries(map)) names[indexOfLabel(own, from, 'labelMap')] = to;
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated)
    throw new InputError(
      `Two labels would be called "${repeated}". The label map must tell them apart.`,
      'labelMap',
    );
  return names;
}

/** The choice that the Python pipeline makes. */
export function headOf({ problem_type }: Config, count: number, chosen?: Manifest['head']): Manifest['head'] {
  if (chosen === 'softmax' && count === 1)
    throw new InputError('A softmax needs two labels or more.', 'head');
  if (chosen) return chosen;
  if (problem_type === 'regression') {
    throw new InputError(
      'config.json describes a regression model, whose outputs are not probabilities. If they are logits, name the head.',
      'head',
    );
  }
  return problem_type === 'multi_label_classification' || count === 1 ? 'sigmoid' : 'softmax';
}

/** The indices of the labels that flag a text: those named, or else the toxicity labels. */
export function flagsOf(labels: string[], named?: string[]): number[] {
  const names = named ?? labels.filter((label) => TOXICITY_LABELS.includes(label.toLowerCase()));
  return [...new Set(names.map((name) => indexOfLabel(labels, name, 'flags')))];
}

function indexOfLabel(labels: string[], name: string, field: string): number {
  const index = labels.includes(name)
    ? labels.indexOf(name)
    : labels.findIndex((label) => label.toLowerCase() === name.toLowerCase());
  if (index < 0)
    throw new InputError(`The model has no label "${name}". It has ${labels.join(', ')}.`, field);
  return index;
}
