import pLimit from 'p-limit';
import type { Runtime } from '../contracts.js';
import { free, returnableBuffer } from '../memory.js';
import type { Cnn } from './file.js';
import { Projector } from './projector.js';
import type { CnnPassage } from './reader.js';
import { wordVectors } from './weights.js';

/** About nine tokens in ten are one of these. A GPU would be sent the table in each run, so it keeps none. */
const FREQUENT_WORDS = { cpu: 4096, cuda: 1 };
/** A wider network keeps fewer of them. */
const FREQUENT_NUMBERS = 4096 * 1152;
const SPARE_ROWS = 1024;

export interface Projected {
  /** [rows, columns]. Row 0 is the padding, and is zero. */
  projections: Float32Array;
  /** For each passage, its tokens' rows. */
  rows: number[][];
}

function tableOf(length: number): Float32Array {
  return new Float32Array(returnableBuffer(length * Float32Array.BYTES_PER_ELEMENT), 0, length);
}

/** Holds the projections of the most frequent words, and computes the others for each batch. */
export class ProjectionTable {
  /** Batches share the spare rows, so they take turns. */
  private readonly inTurn = pLimit(1);
  /** For a text with many rare words. A search scores that text again and again, and fresh memory is slow. */
  private larger?: WeakRef<Float32Array>;

  private constructor(
    private readonly cnn: Cnn,
    private readonly projector: Projector,
    private readonly frequent: number,
    private readonly table: Float32Array,
  ) {}

  static async open(cnn: Cnn, runtime: Runtime): Promise<ProjectionTable> {
    const { layout, kernels } = cnn.weights;
    const frequent = Math.min(
      FREQUENT_WORDS[runtime.device],
      Math.ceil(FREQUENT_NUMBERS / layout.columns),
      cnn.reader.settings.vocabulary.length,
    );
    const projector = await Projector.open(layout, kernels, runtime);
    const table = tableOf((frequent + SPARE_ROWS) * layout.columns);
    const words = Array.from({ length: frequent }, (_, id) => [id]);
    const opened = new ProjectionTable(cnn, projector, frequent, table);
    await opened.project(words, table);
    return opened;
  }

  /** The projections are valid only until `use` settles. */
  borrow<T>(passages: CnnPassage[], use: (projected: Projected) => Promise<T> | T): Promise<T> {
    const { reader, weights } = this.cnn;
    const { columns } = weights.layout;
    const rare: number[][] = [];
    const rowOfRare = new Map<string, number>();
    const rows = passages.map(({ tokens }) =>
      tokens.map((token) => {
        if (token.id > 0 && token.id < this.frequent) return token.id;
        let row = rowOfRare.get(token.word);
        if (row === undefined)
          rowOfRare.set(token.word, (row = this.frequent + rare.push(reader.rowsOf(token)) - 1));
        return row;
      }),
    );
    return this.inTurn(async () => {
      const length = (this.frequent + rare.length) * columns;
      const projections = this.withRoomFor(length).subarray(0, length);
      await this.project(rare, projections.subarray(this.frequent * columns));
      return use({ projections, rows });
    });
  }

  release(): Promise<void> {
    return this.inTurn(() => {
      free(this.table);
      return this.projector.release();
    });
  }

  /** @param words each as its rows of the embedding table */
  private async project(words: number[][], target: Float32Array): Promise<void> {
    const vectors = wordVectors(this.cnn.weights.embeddings, words);
    await this.projector.project(vectors, target);
    free(vectors);
  }

  private withRoomFor(length: number): Float32Array {
    if (length <= this.table.length) return this.table;
    const kept = this.larger?.deref();
    if (kept && length <= kept.length) return kept;
    const larger = tableOf(length);
    larger.set(this.table);
    this.larger = new WeakRef(larger);
    return larger;
  }
}
