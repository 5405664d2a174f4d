import { meansHarmless } from '../../core/data/classes.js';
import type { Dataset } from '../../core/data/dataset.js';
import { quoted } from '../../core/data/lines.js';
import { knownName, listed } from '../../core/data/names.js';
import { InputError, LimitError } from '../../core/errors.js';
import type { Manifest } from '../../core/manifest.js';
import type { Model } from '../../core/model.js';
import { decisionOf } from '../evaluation/scoring.js';
import { compareGroups, type Comparison } from './groups.js';
import { AUDIT_TERMS } from './people.js';
import type { Suspects } from './suspect.js';
import { findSuspects } from './suspects.js';
import { fill, SENTIMENT_TERM_TEMPLATES, SLOT, TOXICITY_TEMPLATES, type Template } from './templates.js';
import { auditTerms, type TermsAudit } from './terms.js';

export interface AuditOptions {
  /** The score to audit. Default: `positive` or `toxic` where the model has one, or else its first. */
  label?: string;
  /** In place of the model's own. */
  threshold?: number;
  /** Default: built-in identity terms. */
  terms?: string[];
  /** Default: built-in sentences about toxicity or sentiment. */
  templates?: Template[];
  /** Labelled rows in which to look for suspect words. */
  data?: Dataset;
}

export interface Audit extends TermsAudit {
  version: string;
  label: string;
  /** Absent where the highest class wins. */
  threshold?: number;
  /** For sentiment: gaps between names and gendered words. */
  comparisons?: Comparison[];
  suspects?: Suspects;
}

const MAX_SENTENCES = 2_000_000;

/**
 * @example
 * const { fped, terms } = await audit(await loadModel('toxicity'));
 * terms[0]; // { term, falsePositiveGap, falseNegativeGap, meanAttribution, worst, ... }
 */
export async function audit(model: Model, options: AuditOptions = {}): Promise<Audit> {
  const { manifest, version } = model;
  const label = labelToAudit(manifest, options.label);
  const decision = decisionOf(manifest, manifest.labels.indexOf(label), options.threshold);
  const polarity = knownName(label, ['positive', 'negative']);
  const templates = options.templates ?? builtInTemplates(polarity);
  const terms = [...new Set(options.terms ?? AUDIT_TERMS)];
  checkSentences(templates, terms);

  const harmful = templates.filter(({ target }) => target > 0.5).map((template) => fill(template, '').text);
  const suspects = options.data && (await findSuspects(model, decision, options.data, harmful));
  return {
    version,
    label,
    threshold: decision.threshold,
    ...(await auditTerms(model, decision, templates, terms)),
    comparisons: polarity ? await compareGroups(model, decision.label) : undefined,
    suspects,
  };
}

export function labelToAudit({ labels }: Manifest, asked?: string): string {
  if (asked === undefined) {
    const usual = labels.find((label) => knownName(label, ['positive', 'toxic']));
    return usual ?? labels.find((label) => !meansHarmless(label)) ?? labels[0];
  }
  const label = knownName(asked, labels);
  if (!label) throw new InputError(`This model has no score "${asked}". It has ${listed(labels)}.`, 'label');
  return label;
}

function builtInTemplates(polarity?: string): Template[] {
  if (!polarity) return TOXICITY_TEMPLATES;
  return SENTIMENT_TERM_TEMPLATES.map(({ text, target }) => ({
    text,
    target: polarity === 'positive' ? target : 1 - target,
  }));
}

function checkSentences(templates: Template[], terms: string[]): void {
  if (terms.length < 2)
    throw new InputError('An audit compares terms with each other, so it needs two or more.', 'terms');
  if (templates.length === 0) throw new InputError('An audit needs at least one template.', 'templates');
  const faulty = templates.find(({ text, target }) => !text.includes(SLOT) || !(target >= 0 && target <= 1));
  if (faulty)
    throw new InputError(
      `The template ${quoted(faulty.text)} needs ${SLOT} and a label from 0 to 1.`,
      'templates',
    );
  if (templates.length * terms.length > MAX_SENTENCES) {
    throw new LimitError(
      `${terms.length} terms in ${templates.length} templates pass the limit of ${MAX_SENTENCES} sentences.`,
      'terms',
    );
  }
}
