import type { CnnPassage } from '../core/cnn/reader.js';
import type { Random } from '../core/random.js';
import type { BaseModel } from './base-model.js';
import type { Corpus } from './corpus.js';
import type { TermList } from './priors.js';
import type { Row } from './rows.js';
import type { Word, Words } from './words.js';

const LONGEST_TEXT = 120;
const TELLING = { among: 20_000, words: 2000 };
const MADE_UP_ROWS = { train: 2000, dev: 200 };

/** Ids of the starting model's words, drawn by Zipf's law. */
function zipfText({ cnn }: BaseModel, random: Random): number[] {
  const known = cnn.reader.settings.vocabulary.length;
  const length = Math.floor(LONGEST_TEXT ** random.next());
  return Array.from({ length }, () => Math.floor(known ** random.next()));
}

/** Stands in for data in a correction by priors alone. Rehearsal gives its rows their labels. */
export function madeUpCorpus(base: BaseModel, random: Random): Corpus {
  const { labels, head } = base.manifest;
  const { vocabulary } = base.cnn.reader.settings;
  const [train, dev] = [MADE_UP_ROWS.train, MADE_UP_ROWS.dev].map((length) =>
    Array.from({ length }, (_, line) => {
      const text = zipfText(base, random)
        .map((id) => vocabulary[id])
        .join(' ');
      return { text, line, targets: labels.map(() => NaN), weight: 1 };
    }),
  );
  return { labels, head, train, dev, files: [] };
}

/**
 * Keeps a fine-tuned model from forgetting. The data that the starting model learnt from is not at hand,
 * so it labels made-up texts, and the labels that the owner's rows lack.
 */
export class Rehearsal {
  private telling: Word[] = [];

  private constructor(
    private readonly base: BaseModel,
    private readonly words: Words,
    private readonly labels: number,
    private readonly lists: { kept: TermList[]; changed: TermList[] },
    private readonly random: Random,
  ) {}

  /** @param lists the terms of the model's earlier priors, and those whose meaning is about to change */
  static async open(
    base: BaseModel,
    words: Words,
    labels: number,
    lists: Rehearsal['lists'],
    random: Random,
  ): Promise<Rehearsal> {
    const rehearsal = new Rehearsal(base, words, labels, lists, random);
    const count = Math.min(TELLING.among, base.cnn.reader.settings.vocabulary.length - 1);
    const singles = Array.from({ length: count }, (_, index) => [words.known(index + 1)]);
    const [baseline, ...scores] = await rehearsal.scores([[], ...singles]);
    rehearsal.telling = singles
      .map(([word], index) => ({
        word,
        effect: Math.max(...scores[index].map((score, label) => Math.abs(score - baseline[label]))),
      }))
      .sort((a, b) => b.effect - a.effect)
      .slice(0, TELLING.words)
      .map(({ word }) => word);
    return rehearsal;
  }

  /** The real rows with their unknown labels filled in, and then `madeUp` rows more. */
  async extend(rows: Row[], madeUp: number): Promise<Row[]> {
    const unlabelled = Array.from({ length: madeUp }, () => ({
      words: this.madeUpText(),
      targets: Array<number>(this.labels).fill(NaN),
      weight: 1,
    }));
    const all = [...rows, ...unlabelled];
    const scores = await this.scores(all.map(({ words }) => words));
    const forNewLabel = this.base.manifest.head === 'softmax' ? 0 : NaN;
    return all.map((row, index) => ({
      ...row,
      targets: row.targets.map((target, label) =>
        Number.isNaN(target) ? (scores[index][label] ?? forNewLabel) : target,
      ),
    }));
  }

  /** Common words, with a few that sway the model or that its priors name. */
  private madeUpText(): Word[] {
    const { random, lists } = this;
    const text = zipfText(this.base, random).map((id) => this.words.known(id));
    const insert = (words: Word[]): unknown => text.splice(random.below(text.length + 1), 0, ...words);
    while (random.next() < 0.4) insert([random.pick(this.telling)]);
    if (lists.kept.length > 0 && random.next() < 0.3) insert(random.pick(random.pick(lists.kept).terms));
    return text;
  }

  /** What the starting model says without the terms that it is being corrected on. */
  private scores(texts: Word[][]): Promise<Float64Array[]> {
    const { reader } = this.base.cnn;
    const passages = texts.map((text): CnnPassage => {
      const kept = [...text];
      for (const { matcher } of this.lists.changed) {
        for (const { from, to } of matcher.find(kept).reverse()) kept.splice(from, to - from);
      }
      const tokens = kept.map(({ word }) => ({
        text: word,
        start: 0,
        end: 0,
        word,
        id: reader.tokenizer.idOf(word),
      }));
      return { text: '', tokens };
    });
    return this.base.network.score(passages);
  }
}
