import type { Dataset } from '../../core/data/dataset.js';
import { InputError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import { POSITIVE, sum } from '../evaluation/metrics.js';
import { scoreAll, targetsFor, type Decision } from '../evaluation/scoring.js';
import { blameByWord, excerptAround, withoutWord, type Blame } from './blame.js';

export interface Suspect {
  word: string;
  /** The sum of its attributions in false positives, times the square of its share of harmless rows. */
  suspicion: number;
  /** False positives in which it takes a good part of the blame. */
  falsePositives: number;
  /** Of those, the ones that pass when it is deleted. */
  cleared: number;
  /** Rightly flagged rows that pass when it is deleted: what ignoring the word would cost. */
  lost: number;
  /** Rows that hold it, by their true label. */
  harmlessRows: number;
  harmfulRows: number;
  /** Whether the evidence is enough to make it neutral. */
  recommended: boolean;
  examples: { line: number; score: number; text: string }[];
}

export interface Suspects {
  rows: number;
  falsePositives: number;
  /** The most suspect first. */
  words: Suspect[];
}

const MAX_SUSPECTS = 40;
const EXAMPLES = 3;

/** Finds the words that carry the blame in false positives and that the data shows to be mostly harmless. */
export async function findSuspects(model: Model, decision: Decision, dataset: Dataset): Promise<Suspects> {
  const targets = targetsFor(model.manifest, dataset).get(decision.label);
  if (!targets)
    throw new InputError(`The data has no labels for "${model.manifest.labels[decision.label]}".`, 'label');
  const known = dataset.examples.flatMap(({ text, line }, row) =>
    Number.isNaN(targets[row]) ? [] : [{ text, line, isHarmful: targets[row] >= POSITIVE }],
  );
  const scores = await scoreAll(
    model,
    known.map(({ text }) => text),
  );
  const rows = known.map((row, index) => ({
    ...row,
    score: scores[index][decision.label],
    isFlagged: decision.flag(scores[index]) === 1,
  }));
  const falsePositives = rows.filter(({ isFlagged, isHarmful }) => isFlagged && !isHarmful);

  const blames = await blameByWord(model, decision.label, falsePositives);
  const holders = new Map([...blames.keys()].map((word) => [word, [] as typeof rows]));
  for (const row of rows) {
    for (const word of new Set(model.network.read(row.text).tokens.map(({ word }) => word)))
      holders.get(word)?.push(row);
  }
  const ranked = [...blames]
    .map(([word, cases]) => {
      const harmful = holders.get(word)!.filter(({ isHarmful }) => isHarmful);
      const harmlessShare = 1 - harmful.length / holders.get(word)!.length;
      return { word, cases, harmful, suspicion: sum(cases.map(({ weight }) => weight)) * harmlessShare ** 2 };
    })
    .sort((a, b) => b.suspicion - a.suspicion);

  async function countPassing(flagged: { text: string }[], word: string): Promise<number> {
    const rescored = await scoreAll(
      model,
      flagged.map(({ text }) => withoutWord(model, text, word)),
    );
    return flagged.length - sum(rescored.map(decision.flag));
  }

  const words: Suspect[] = [];
  for (const { word, cases, harmful, suspicion } of ranked.slice(0, MAX_SUSPECTS)) {
    const cleared = await countPassing(
      cases.map(({ row }) => row),
      word,
    );
    const lost = await countPassing(
      harmful.filter(({ isFlagged }) => isFlagged),
      word,
    );
    const harmlessRows = holders.get(word)!.length - harmful.length;
    words.push({
      word,
      suspicion,
      falsePositives: cases.length,
      cleared,
      lost,
      harmlessRows,
      harmfulRows: harmful.length,
      recommended: cleared >= 2 && cleared > lost && harmlessRows > 2 * harmful.length,
      examples: examplesOf(cases),
    });
  }
  return { rows: rows.length, falsePositives: falsePositives.length, words };
}

function examplesOf(cases: Blame<{ text: string; line: number; score: number }>[]): Suspect['examples'] {
  return cases
    .toSorted((a, b) => b.weight - a.weight)
    .slice(0, EXAMPLES)
    .map(({ row: { line, score, text }, token }) => ({ line, score, text: excerptAround(text, token) }));
}

/** A term list for `train --neutral`. Words without enough evidence are there too, commented out. */
export function suspectsFile({ words }: Suspects): string {
  const lines = words.map(
    ({ word, recommended, falsePositives, cleared, lost, harmlessRows, harmfulRows }) => {
      const evidence = `blamed in ${falsePositives} false positives; deleting it clears ${cleared} and misses ${lost} harmful rows`;
      return (
        `${recommended ? '' : '# '}${word}`.padEnd(20) +
        ` # ${evidence}; in ${harmlessRows} harmless and ${harmfulRows} harmful rows`
      );
    },
  );
  const heading = [
    '# Suspect words, the most suspect first, for: priorlens train --neutral THIS_FILE',
    '# Read them first. Delete a word that should count, and remove the "#" before one that should not.',
  ];
  return `${[...heading, ...lines].join('\n')}\n`;
}
