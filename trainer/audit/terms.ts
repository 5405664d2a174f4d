import { labelsFor } from '../../core/manifest.js';
import type { Model } from '../../core/model.js';
import { equalityDifferences, type Fairness, type TermErrors } from '../evaluation/fairness.js';
import { auc, mean } from '../evaluation/metrics.js';
import { attributeAll, scoreAll, type Decision } from '../evaluation/scoring.js';
import { detectionsOf, type Detection } from './detection.js';
import { fill, type Template } from './templates.js';

export interface Sentence {
  text: string;
  target: number;
  score: number;
  /** The mean score of the same template over all terms. */
  typicalScore: number;
}

export interface TermAudit extends TermErrors {
  /** The term's mean score less that of all terms. */
  scoreGap: number;
  /** The mean of its Integrated Gradients. */
  meanAttribution: number;
  /** The sentences that it moves furthest the wrong way. */
  worst: Sentence[];
}

export interface TermsAudit extends Fairness {
  auc: number;
  /** The share of harmless sentences with any of a multi-label model's labels. */
  flaggedByAnyLabel?: number;
  /** The harmful sentences that get the audited label, or each of a multi-label model's labels. */
  detections: Detection[];
  /** The worst treated first. */
  terms: TermAudit[];
}

const WORST_SENTENCES = 3;
/** IG takes dozens of passes on a heavy network, so it sees this many sentences for each term. */
const HEAVY_SAMPLE = 6;

/** Puts each term in each template. Neutral sentences (target 0.5) count toward scores but not errors. */
export async function auditTerms(
  model: Model,
  decision: Decision,
  templates: Template[],
  terms: string[],
): Promise<TermsAudit> {
  const { manifest } = model;
  const texts = terms.flatMap((term) => templates.map((template) => fill(template, term).text));
  const allScores = await scoreAll(model, texts);
  const scores = allScores.map((row) => row[decision.label]);
  const targets = terms.flatMap(() => templates.map(({ target }) => (target === 0.5 ? NaN : target)));
  const rowOf = (term: number, template: number): number => term * templates.length + template;
  const termRows = new Map(
    terms.map((name, term) => [name, templates.map((_, template) => rowOf(term, template))]),
  );
  const typical = templates.map((_, template) => mean(terms.map((_, term) => scores[rowOf(term, template)])));
  const fairness = equalityDifferences(allScores.map(decision.flag), targets, termRows);

  const audits: TermAudit[] = [];
  for (const errors of fairness.terms) {
    const sentences = termRows.get(errors.term)!.map((row, template) => ({
      text: texts[row],
      target: templates[template].target,
      score: scores[row],
      typicalScore: typical[template],
    }));
    audits.push({
      ...errors,
      scoreGap: mean(sentences.map(({ score, typicalScore }) => score - typicalScore)),
      meanAttribution: await meanAttribution(model, decision.label, templates, errors.term),
      worst: sentences.sort((a, b) => harmOf(b) - harmOf(a)).slice(0, WORST_SENTENCES),
    });
  }
  audits.sort((a, b) => unfairness(b) - unfairness(a) || Math.abs(b.scoreGap) - Math.abs(a.scoreGap));

  const isMultiLabel = manifest.head === 'sigmoid' && !manifest.bands && manifest.labels.length > 1;
  const harmless = allScores.filter((_, row) => targets[row] < 0.5);
  const labels = isMultiLabel ? [...manifest.labels.keys()] : [decision.label];
  return {
    auc: auc(scores, targets),
    ...(isMultiLabel && {
      flaggedByAnyLabel: mean(harmless.map((row) => Number(labelsFor(manifest, row).length > 0))),
    }),
    detections: detectionsOf(manifest, decision, allScores, new Map(labels.map((label) => [label, targets]))),
    ...fairness,
    terms: audits,
  };
}

/** How much further from its target a sentence is than it is with other terms. */
function harmOf({ target, score, typicalScore }: Sentence): number {
  return Math.abs(score - target) - Math.abs(typicalScore - target);
}

/** A term that is flagged too often is also missed too seldom, so only the excess of errors ranks it. */
function unfairness({ falsePositiveGap, falseNegativeGap }: TermErrors): number {
  return Math.max(falsePositiveGap || 0, 0) + Math.max(falseNegativeGap || 0, 0);
}

async function meanAttribution(
  model: Model,
  label: number,
  templates: Template[],
  term: string,
): Promise<number> {
  const step = model.network.cost === 'heavy' ? Math.ceil(templates.length / HEAVY_SAMPLE) : 1;
  const sentences = templates
    .filter((_, index) => index % step === 0)
    .map((template) => fill(template, term));
  const texts = sentences.map(({ text }) => text);
  let total = 0;
  for await (const { passage, attribution, index } of attributeAll(model, texts, label)) {
    passage.tokens.forEach(({ start, end }, token) => {
      if (sentences[index].ranges.some(([from, to]) => start < to && end > from))
        total += attribution.weights[token];
    });
  }
  return total / sentences.length;
}
