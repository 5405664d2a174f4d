import { InputError } from '../../core/errors.js';
import type { Manifest } from '../../core/manifest.js';
import { flagsOf } from '../../core/transformer/labels.js';

export const DEFAULT_MODEL = 'toxicity';
const DEFAULT_BLOCK = 0.9;

/** The scores from which a text is reviewed and blocked. `null` means never. */
export interface Thresholds {
  review: number | null;
  block: number | null;
}

export interface Terms {
  block: string[];
  ignore: string[];
}

export interface Policy extends Partial<Terms> {
  model?: string;
  thresholds?: Record<string, Partial<Thresholds>>;
}

/** A policy with one model's defaults filled in. */
export interface Rules {
  thresholds: (Thresholds & { label: string })[];
  /** `Terms` as JSON, which crosses to a worker far faster than thousands of strings. Absent when there are none. */
  terms?: string;
}

const encodedTerms = new WeakMap<Policy, string>();

function termsOf(policy: Policy): string | undefined {
  const { block = [], ignore = [] } = policy;
  if (block.length + ignore.length === 0) return undefined;
  if (!encodedTerms.has(policy)) encodedTerms.set(policy, JSON.stringify({ block, ignore }));
  return encodedTerms.get(policy);
}

function fromThreshold(threshold: number): Thresholds {
  return { review: threshold, block: Math.max(threshold, DEFAULT_BLOCK) };
}

/** A softmax or banded model has a score for harmless text too, so only its toxicity labels count. */
export function defaultThresholds(manifest: Manifest): Map<string, Thresholds> {
  const { moderation, labels, thresholds, head, bands } = manifest;
  if (moderation) return new Map(Object.entries(moderation).filter(([label]) => labels.includes(label)));
  const harmful = head === 'softmax' || bands ? flagsOf(labels) : [...labels.keys()];
  return new Map(harmful.map((index) => [labels[index], fromThreshold(thresholds[index])]));
}

export function rulesFor(policy: Policy, manifest: Manifest): Rules {
  const { labels } = manifest;
  const merged = defaultThresholds(manifest);
  for (const [label, given] of Object.entries(policy.thresholds ?? {})) {
    const field = `policy.thresholds.${label}`;
    if (!labels.includes(label)) {
      throw new InputError(`The model has no score "${label}". It has ${labels.join(', ')}.`, field);
    }
    if ((given.review ?? 0) > (given.block ?? 1)) {
      throw new InputError(`${field} has review (${given.review}) above block (${given.block}).`, field);
    }
    const { review, block } = merged.get(label) ?? fromThreshold(manifest.thresholds[labels.indexOf(label)]);
    // Who raises `review` past the default `block` does not want blocks below it.
    merged.set(label, { review, block: Math.max(block ?? 1, given.review ?? 0), ...given });
  }
  if (merged.size === 0) {
    const message = `The model does not say which of its scores (${labels.join(', ')}) are harmful. Name them in the policy's thresholds.`;
    throw new InputError(message, 'policy.thresholds');
  }
  const thresholds = [...merged].map(([label, levels]) => ({ label, ...levels }));
  return { thresholds, terms: termsOf(policy) };
}
