import type { Network, Passage } from '../../core/contracts.js';
import { LimitError } from '../../core/errors.js';
import type { Subject } from '../../core/explainers/explainer.js';
import { explainers } from '../../core/explainers/index.js';
import { blamedSpans, type Span } from '../../core/explainers/spans.js';
import type { Model } from '../../core/model.js';
import { rounded, type WeightedToken } from '../../core/results.js';

export const MASK = '*';

/**
 * The rounds from which blame spreads to a word's other occurrences, to every word with a positive weight, and
 * to all words. Without these, a text of a thousand insults would take a thousand rounds.
 */
const ESCALATION: Record<Network['cost'], { repeats: number; positives: number; all: number }> = {
  light: { repeats: 3, positives: 24, all: 32 },
  heavy: { repeats: 2, positives: 4, all: 6 },
};

/** A text on its way under the limits. */
export interface Draft {
  text: string;
  /** What has been masked, by the index of the label that it was blamed for. */
  blamed: Map<number, Span[]>;
}

/** Lengths stay as they are, so offsets hold from round to round. */
export function cover(text: string, spans: Span[], filler: string): string {
  let result = '';
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end > result.length) result = (result + text.slice(result.length, start)).padEnd(end, filler);
  }
  return result + text.slice(result.length);
}

/** By IG, or for a model without it by LIME. Past LIME's limit, all words weigh the same. */
async function weigh(subject: Subject): Promise<WeightedToken[][]> {
  if (!subject.manifest.card.unsupported?.ig) {
    return (await explainers.ig(subject, {})).map(({ explanation }) => explanation.tokens);
  }
  const weighed: WeightedToken[][] = [];
  for (const passage of subject.passages) {
    try {
      weighed.push((await explainers.lime({ ...subject, passages: [passage] }, {}))[0].explanation.tokens);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      weighed.push(passage.tokens.map((token) => ({ ...token, weight: 1 })));
    }
  }
  return weighed;
}

function spansToMask(
  { tokens }: Passage,
  weighed: WeightedToken[],
  round: number,
  cost: Network['cost'],
): Span[] {
  const { repeats, positives, all } = ESCALATION[cost];
  const isOpen = ({ text }: { text: string }): boolean => text.replaceAll(MASK, '') !== '';
  if (round >= all) return tokens.filter(isOpen);
  const open = weighed.filter(isOpen);
  if (round >= positives) return open.filter(({ weight }) => weight > 0);
  const spans = blamedSpans(open);
  if (round < repeats) return spans;
  const masked = cover(' '.repeat(tokens.at(-1)?.end ?? 0), spans, MASK);
  const words = new Set(tokens.filter(({ start }) => masked[start] === MASK).map(({ word }) => word));
  return tokens.filter((token) => words.has(token.word) && isOpen(token));
}

/**
 * Masks blamed words and scores the text again, until every score is under its limit or no word is to blame.
 * One round is not enough: a second insult can hide behind the first.
 *
 * @param limits by the index of the label
 */
export async function redact(
  model: Model,
  drafts: Draft[],
  limits: number[],
  signal?: AbortSignal,
): Promise<void> {
  const { network, manifest } = model;
  for (let round = 0; drafts.length > 0 && round <= ESCALATION[network.cost].all; round++) {
    const passages = drafts.map(({ text }) => network.read(text));
    const scores = await network.score(passages, signal);
    const changed = new Set<Draft>();
    for (const [label, limit] of limits.entries()) {
      const over = [...drafts.keys()].filter((index) => rounded(scores[index][label]) >= limit);
      if (over.length === 0) continue;
      const flagged = over.map((index) => passages[index]);
      const weighed = await weigh({ network, manifest, passages: flagged, pickLabel: () => label, signal });
      for (const [position, index] of over.entries()) {
        const draft = drafts[index];
        const spans = spansToMask(flagged[position], weighed[position], round, network.cost);
        if (spans.length === 0) continue;
        draft.blamed.set(label, (draft.blamed.get(label) ?? []).concat(spans));
        draft.text = cover(draft.text, spans, MASK);
        changed.add(draft);
      }
    }
    drafts = [...changed];
  }
}
