import type { Runtime, Subsets } from '../contracts.js';
import type { Manifest } from '../manifest.js';
import { toProbabilities } from '../probability.js';
import { logitsOf } from './head.js';
import type { ProjectionTable } from './projection-table.js';
import type { CnnPassage } from './reader.js';
import type { CnnWeights } from './weights.js';
import { WindowSearch } from './windows.js';

/** Scores variants of one passage that each lack some of its tokens. */
export class SubsetScorer {
  private search?: Promise<WindowSearch>;

  constructor(
    private readonly weights: CnnWeights,
    private readonly head: Manifest['head'],
    private readonly table: ProjectionTable,
    private readonly runtime: Runtime,
  ) {}

  async score(
    passage: CnnPassage,
    subsets: Subsets,
    label: number,
    signal?: AbortSignal,
  ): Promise<Float64Array> {
    const { featureOf, features, masks } = subsets;
    const search = await (this.search ??= WindowSearch.open(this.weights.layout, this.runtime));
    const scores = new Float64Array(masks.length / features);
    for (let variant = 0; variant < scores.length; variant++) {
      signal?.throwIfAborted();
      const [{ maxima }] = await this.table.borrow([passage], ({ projections, rows }) =>
        search.run(projections, [rows[0].filter((_, token) => masks[variant * features + featureOf[token]])]),
      );
      scores[variant] = toProbabilities(logitsOf(this.weights, maxima), this.head)[label];
    }
    return scores;
  }

  async release(): Promise<void> {
    await (await this.search)?.release();
  }
}
