import type { Manifest } from '../../../core/manifest.js';
import { TOXICITY_LABELS } from '../../../core/shipped.js';
import { invalid } from './errors.js';

export type Scores = Record<string, number>;

const LABEL_OF = new Map([
  ['TOXICITY', 'toxic'],
  ['SEVERE_TOXICITY', 'severe_toxic'],
  ['IDENTITY_ATTACK', 'identity_hate'],
  ['INSULT', 'insult'],
  ['PROFANITY', 'obscene'],
  ['THREAT', 'threat'],
]);

/** Google's other attributes. They may be dropped on request, which a misspelt name may not. */
const UNSERVED = `SEXUALLY_EXPLICIT FLIRTATION ATTACK_ON_AUTHOR ATTACK_ON_COMMENTER INCOHERENT INFLAMMATORY
  LIKELY_TO_REJECT OBSCENE SPAM UNSUBSTANTIAL AFFINITY COMPASSION CURIOSITY NUANCE PERSONAL_STORY REASONING
  RESPECT`.split(/\s+/);

const baseName = (attribute: string): string => attribute.replace(/_EXPERIMENTAL$/, '');

/** Whether Google had this attribute, and the model has no score for it. */
export function isUnserved(attribute: string, { labels }: Manifest): boolean {
  const label = LABEL_OF.get(baseName(attribute));
  return label ? !labels.includes(label) : UNSERVED.includes(baseName(attribute));
}

/** The model's score for an attribute. */
export function labelOf(attribute: string, { labels }: Manifest): string {
  const label = LABEL_OF.get(baseName(attribute));
  if (label && labels.includes(label)) return label;
  throw invalid(`Unknown requested attribute: ${attribute}`);
}

/**
 * Most callers ask for TOXICITY alone, and a model may see hate or a threat in a text that it does not call
 * `toxic`. So it is the highest of the scores.
 *
 * @example
 * toxicityOf({ toxic: 0.2, identity_hate: 0.9 }); // 0.9
 */
export function toxicityOf(scores: Scores): number {
  return Math.max(...TOXICITY_LABELS.map((label) => scores[label] ?? 0));
}

export function valueOf(label: string, scores: Scores): number {
  return label === 'toxic' ? toxicityOf(scores) : scores[label];
}
