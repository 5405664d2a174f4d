import { h, type ComponentChild, type JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import { signed } from '../parts.js';

export type Token = Schemas['Token'];

/** Shades are relative to the heaviest word, but not below this, so that a harmless text stays pale. */
const FULL_WEIGHT = 0.2;
/** A word under this share of the full shade gets no mark. */
const FAINTEST = 0.04;
/** In a longer text only the heaviest words are drawn as such, which keeps typing smooth. */
const MOST_WORDS = 1000;

const STEPS = new Map<string, 'previousElementSibling' | 'nextElementSibling'>([
  ['ArrowLeft', 'previousElementSibling'],
  ['ArrowRight', 'nextElementSibling'],
]);

/** A text is one stop for the Tab key, and the arrow keys move along its words. */
function onKeyDown(event: KeyboardEvent): void {
  const word = event.target as HTMLElement;
  const step = STEPS.get(event.key);
  if (step) (word[step] as HTMLElement | null)?.focus();
  else if (event.key === 'Enter' || event.key === ' ') word.click();
  else return;
  event.preventDefault();
}

interface Props {
  text: string;
  tokens: Token[];
  /** The weights only rank the words: they say nothing of raising or lowering a score. */
  areRanks: boolean;
  selected?: Token;
  pick(token: Token | undefined): void;
}

export function Shaded({ text, tokens, areRanks, selected, pick }: Props): JSX.Element {
  const heaviest = tokens.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight)).slice(0, MOST_WORDS);
  const weights = heaviest.map(({ weight }) => weight);
  const least = areRanks ? Math.min(...weights) : 0;
  const full = Math.max(
    areRanks ? Number.EPSILON : FULL_WEIGHT,
    ...weights.map((weight) => Math.abs(weight - least)),
  );
  const stop = selected ?? heaviest[0];

  const pieces: ComponentChild[] = [];
  let position = 0;
  for (const token of heaviest.toSorted((a, b) => a.start - b.start)) {
    const { start, end, weight } = token;
    const share = Math.abs(weight - least) / full;
    const tone = areRanks ? 'ranked' : weight > 0 ? 'up' : 'down';
    const attributes = {
      class: `word ${share < FAINTEST ? '' : tone}`,
      style: { '--shade': areRanks ? share : Math.sqrt(share) },
      role: 'button' as const,
      tabIndex: token === stop ? 0 : -1,
      title: signed(weight),
      'aria-pressed': token === selected,
      onClick: () => pick(token === selected ? undefined : token),
    };
    // Tokens that come from one character share its offsets.
    if (end <= position) continue;
    pieces.push(
      text.slice(position, start),
      h('span', attributes, text.slice(Math.max(start, position), end)),
    );
    position = end;
  }
  return h('p', { class: 'shaded', dir: 'auto', onKeyDown }, pieces, text.slice(position));
}
