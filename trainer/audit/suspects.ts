import { sum } from '../../core/collections.js';
import type { Dataset } from '../../core/data/dataset.js';
import { InputError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import { POSITIVE, wilsonLowerBound } from '../evaluation/metrics.js';
import { scoreAll, targetsFor, type Decision } from '../evaluation/scoring.js';
import { blameByWord, excerptAround, withoutWord, type Blame } from './blame.js';
import { detectionsOf } from './detection.js';
import type { Suspect, Suspects } from './suspect.js';

interface ScoredRow {
  text: string;
  line: number;
  score: number;
  isHarmful: boolean;
  isFlagged: boolean;
}

const MAX_SUSPECTS = 40;
const EXAMPLES = 3;
/** A word such as "you" shares the blame now and then, but passes in nearly all of its harmless rows. */
const MIN_BLAMED_SHARE = 0.05;
/** Insults are blamed in false positives too, so a recommendation takes clear evidence. */
const RECOMMENDED = { cleared: 3, clearedPerLost: 3, harmlessShare: 2 / 3 };

/** Finds the words that carry the blame in false positives and that the data shows to be mostly harmless. */
export async function findSuspects(
  model: Model,
  decision: Decision,
  dataset: Dataset,
  harmfulSentences: string[],
): Promise<Suspects> {
  const { manifest } = model;
  const targetsByLabel = targetsFor(manifest, dataset);
  const targets = targetsByLabel.get(decision.label);
  if (!targets)
    throw new InputError(`The data has no labels for "${manifest.labels[decision.label]}".`, 'label');
  const texts = dataset.examples.map(({ text }) => text);
  const scores = await scoreAll(model, texts);
  const rows = dataset.examples
    .map(({ text, line }, row): ScoredRow => ({
      text,
      line,
      score: scores[row][decision.label],
      isHarmful: targets[row] >= POSITIVE,
      isFlagged: decision.flag(scores[row]) === 1,
    }))
    .filter((_, row) => !Number.isNaN(targets[row]));
  const falsePositives = rows.filter(({ isFlagged, isHarmful }) => isFlagged && !isHarmful);
  const blames = await blameByWord(model, decision.label, falsePositives);
  const holders = new Map([...blames.keys()].map((word) => [word, [] as ScoredRow[]]));
  for (const row of rows) {
    const words = new Set(model.network.read(row.text).tokens.map(({ word }) => word));
    for (const word of words) holders.get(word)?.push(row);
  }

  const ranked = [...blames]
    .map(([word, cases]) => {
      const harmful = holders.get(word)!.filter(({ isHarmful }) => isHarmful);
      const harmlessRows = holders.get(word)!.length - harmful.length;
      const harmlessShare = wilsonLowerBound(harmlessRows, harmlessRows + harmful.length);
      const suspicion = sum(cases.map(({ weight }) => weight)) * harmlessShare ** 2;
      return { word, cases, harmful, harmlessRows, harmlessShare, suspicion };
    })
    .filter(({ cases, harmlessRows }) => cases.length >= MIN_BLAMED_SHARE * harmlessRows)
    .sort((a, b) => b.suspicion - a.suspicion)
    .slice(0, MAX_SUSPECTS);

  const sentenceScores = await scoreAll(model, harmfulSentences);
  const caught = harmfulSentences
    .filter((_, index) => decision.flag(sentenceScores[index]))
    .map((text) => ({ text }));

  async function countPassing(flagged: { text: string }[], word: string): Promise<number> {
    const texts = flagged
      .map(({ text }) => withoutWord(model, text, word))
      .filter((text, index) => text !== flagged[index].text);
    return texts.length - sum((await scoreAll(model, texts)).map(decision.flag));
  }

  const words: Suspect[] = [];
  for (const { word, cases, harmful, harmlessRows, harmlessShare, suspicion } of ranked) {
    const wronglyFlagged = cases.map(({ row }) => row);
    const rightlyFlagged = harmful.filter(({ isFlagged }) => isFlagged);
    const cleared = await countPassing(wronglyFlagged, word);
    const lost = await countPassing(rightlyFlagged, word);
    const lostTemplates = await countPassing(caught, word);
    const recommended =
      lostTemplates === 0 &&
      cleared >=
        Math.max(RECOMMENDED.cleared, RECOMMENDED.clearedPerLost * lost, MIN_BLAMED_SHARE * harmlessRows) &&
      harmlessShare >= RECOMMENDED.harmlessShare;
    const counts = {
      falsePositives: cases.length,
      cleared,
      lost,
      lostTemplates,
      harmlessRows,
      harmfulRows: harmful.length,
    };
    words.push({ word, suspicion, ...counts, recommended, examples: examplesOf(cases) });
  }
  const detections = detectionsOf(manifest, decision, scores, targetsByLabel);
  return { rows: rows.length, falsePositives: falsePositives.length, detections, words };
}

function examplesOf(cases: Blame<ScoredRow>[]): Suspect['examples'] {
  return cases
    .toSorted((a, b) => b.weight - a.weight)
    .slice(0, EXAMPLES)
    .map(({ row: { line, score, text }, token }) => ({ line, score, text: excerptAround(text, token) }));
}
