import type { Lesson } from './corpus.js';
import type { Row } from './rows.js';
import type { Words } from './words.js';

/** Training rows in flat arrays. Millions of word objects would slow every garbage collection. */
export class RowStore {
  private codes = new Int32Array(1 << 16);
  private readonly starts = [0];
  private readonly targets: number[] = [];
  private readonly weights: number[] = [];
  private readonly taught = new Map<number, Lesson>();
  private readonly spans = new Map<number, number[][]>();
  /** A code of 1 or more is a vocabulary id; any other is minus an index in here. */
  private readonly unknown: string[] = [];

  constructor(
    private readonly words: Words,
    private readonly labels: number,
  ) {}

  get length(): number {
    return this.weights.length;
  }

  add({ words, targets, weight, taught, spans }: Row): void {
    let end = this.starts[this.length];
    if (end + words.length > this.codes.length) {
      const longer = new Int32Array(2 * (end + words.length));
      longer.set(this.codes);
      this.codes = longer;
    }
    for (const { id, word } of words) this.codes[end++] = id > 0 ? id : 1 - this.unknown.push(word);
    if (taught) this.taught.set(this.length, taught);
    if (spans) this.spans.set(this.length, spans);
    this.starts.push(end);
    this.targets.push(...targets);
    this.weights.push(weight);
  }

  at(index: number): Row {
    const words = [];
    for (let at = this.starts[index]; at < this.starts[index + 1]; at++) {
      const code = this.codes[at];
      words.push(code > 0 ? this.words.known(code) : this.words.unknown(this.unknown[-code]));
    }
    return {
      words,
      targets: this.targetsAt(index),
      weight: this.weights[index],
      taught: this.taught.get(index),
      spans: this.spans.get(index),
    };
  }

  /** The indices of the rows with words whose targets pass a test. */
  where(test: (targets: number[]) => boolean): number[] {
    return [...this.weights.keys()].filter(
      (index) => this.starts[index + 1] > this.starts[index] && test(this.targetsAt(index)),
    );
  }

  private targetsAt(index: number): number[] {
    return this.targets.slice(index * this.labels, (index + 1) * this.labels);
  }
}
