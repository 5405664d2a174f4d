import { groupBy, sum } from '../../core/collections.js';
import type { Token } from '../../core/contracts.js';
import { textWithout } from '../../core/explainers/without.js';
import type { Model } from '../../core/model.js';
import { attributeAll } from '../evaluation/scoring.js';

export interface Blame<Row> {
  row: Row;
  /** The word's attribution, over all of its places in the row. */
  weight: number;
  /** The first of them. */
  token: Token;
}

const MIN_SHARE = 0.2;
const CONTEXT = 40;
/** Punctuation and emoticons could not be written in a term list. */
const WRITABLE = /^[^\s#,;]*[\p{L}\p{N}\p{Extended_Pictographic}][^\s,;]*$/u;

/** For each word, the rows in which it has a good share of all that pushes the score up. */
export async function blameByWord<Row extends { text: string }>(
  model: Model,
  label: number,
  rows: Row[],
): Promise<Map<string, Blame<Row>[]>> {
  const texts = rows.map(({ text }) => text);
  const blames: Blame<Row>[] = [];
  for await (const { passage, attribution, index } of attributeAll(model, texts, label)) {
    const inRow = new Map<string, Blame<Row>>();
    passage.tokens.forEach((token, position) => {
      if (!inRow.has(token.word)) inRow.set(token.word, { row: rows[index], weight: 0, token });
      inRow.get(token.word)!.weight += attribution.weights[position];
    });
    const total = sum([...inRow.values()].map(({ weight }) => Math.max(weight, 0)));
    for (const [word, blame] of inRow) {
      if (blame.weight > MIN_SHARE * total && WRITABLE.test(word)) blames.push(blame);
    }
  }
  return groupBy(blames, ({ token }) => token.word);
}

export function withoutWord({ network }: Model, text: string, word: string): string {
  return textWithout(
    text,
    network.read(text).tokens.filter((token) => token.word === word),
  );
}

/** The token with the words on either side of it. */
export function excerptAround(text: string, { start, end }: Token): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  return [
    before.length > CONTEXT ? `…${before.slice(-CONTEXT).replace(/^\S*\s/, '')}` : before,
    text.slice(start, end),
    after.length > CONTEXT ? `${after.slice(0, CONTEXT).replace(/\s\S*$/, '')}…` : after,
  ]
    .join('')
    .replace(/\s+/g, ' ')
    .trim();
}
