import { groupBy } from '../../core/collections.js';
import type { Span } from '../../core/explainers/spans.js';
import { checkTexts } from '../../core/limits.js';
import type { Model } from '../../core/model.js';
import type { Prediction } from '../../core/results.js';
import type { Rules } from './policy.js';
import { cover, MASK, redact, type Draft } from './redact.js';
import { TermFinder, type Found } from './terms.js';

type Flag = 'review' | 'block';

type Reason<S extends Span = Span> = { decision: Flag; spans: S[] } & (
  | { kind: 'score'; label: string; score: number; threshold: number }
  | { kind: 'term'; term: string }
  | { kind: 'language'; language: string }
);

export interface Moderation extends Pick<Prediction, 'scores' | 'language'> {
  decision: 'allow' | Flag;
  reasons: Reason<Span & { text: string }>[];
  redacted: string;
}

function reasonsFor({ scores, language }: Prediction, { blocked }: Found, rules: Rules): Reason[] {
  const reasons: Reason[] = [];
  for (const { label, ...levels } of rules.thresholds) {
    const score = scores[label];
    const decision = (['block', 'review'] as const).find((flag) => score >= (levels[flag] ?? Infinity));
    if (decision)
      reasons.push({ kind: 'score', decision, label, score, threshold: levels[decision]!, spans: [] });
  }
  for (const [term, spans] of groupBy(blocked, ({ term }) => term))
    reasons.push({ kind: 'term', decision: 'block', term, spans });
  if (!language.supported)
    reasons.push({ kind: 'language', decision: 'review', language: language.code, spans: [] });
  return reasons;
}

/** In order, with no overlaps, and each with its text. */
function quoted(spans: Span[], text: string): (Span & { text: string })[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged.map(({ start, end }) => ({ text: text.slice(start, end), start, end }));
}

function conclude(text: string, { scores, language }: Prediction, reasons: Reason[]): Moderation {
  const flag = reasons.some(({ decision }) => decision === 'block') ? 'block' : 'review';
  return {
    decision: reasons.length === 0 ? 'allow' : flag,
    reasons: reasons.map((reason) => ({ ...reason, spans: quoted(reason.spans, text) })),
    redacted: cover(
      text,
      reasons.flatMap(({ spans }) => spans),
      MASK,
    ),
    scores,
    language,
  };
}

export async function applyRules(
  model: Model,
  texts: string[],
  rules: Rules,
  signal?: AbortSignal,
): Promise<Moderation[]> {
  checkTexts(texts);
  const { labels } = model.manifest;
  const finder = rules.terms === undefined ? undefined : TermFinder.for(rules.terms);
  const found = texts.map((text) => finder?.find(model.network.read(text)) ?? { blocked: [], ignored: [] });
  const scored = texts.map((text, index) => cover(text, found[index].ignored, ' '));
  const predictions = await model.predict(scored, signal);
  const reasons = predictions.map((prediction, index) => reasonsFor(prediction, found[index], rules));

  const drafts = new Map<number, Draft>();
  for (const [index, own] of reasons.entries()) {
    if (own.every(({ kind }) => kind === 'language')) continue;
    drafts.set(index, { text: cover(scored[index], found[index].blocked, MASK), blamed: new Map() });
  }
  const limits = labels.map((name) => {
    const levels = rules.thresholds.find(({ label }) => label === name);
    return Math.min(levels?.review ?? Infinity, levels?.block ?? Infinity);
  });
  await redact(model, [...drafts.values()], limits, signal);

  for (const [index, { blamed }] of drafts) {
    for (const [label, spans] of blamed) {
      // Masking can raise a score that was no reason at first. Its spans go to the first reason.
      const reason =
        reasons[index].find((each) => 'label' in each && each.label === labels[label]) ?? reasons[index][0];
      reason.spans = reason.spans.concat(spans);
    }
  }
  return texts.map((text, index) => conclude(text, predictions[index], reasons[index]));
}
