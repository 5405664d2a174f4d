import pLimit from 'p-limit';
import type { Runtime, Subsets } from '../contracts.js';
import type { Manifest } from '../manifest.js';
import { free } from '../memory.js';
import { Tensor } from '../onnx/session.js';
import { shareSession, type SharedSession } from '../onnx/shared-session.js';
import { pacer } from '../pacer.js';
import { sigmoid, toProbabilities } from '../probability.js';
import type { ProjectionTable } from './projection-table.js';
import type { CnnPassage } from './reader.js';
import { TOKENS_PER_BLOCK, blockedText, patternsOf } from './subsets-blocks.js';
import { narrowed, type Narrowed } from './subsets-filters.js';
import { planFeeds, subsetsGraph, widthFeeds } from './subsets-graph.js';
import { PLAN_SIZE, Planner } from './subsets-plan.js';
import { MAX_WIDTH, type CnnWeights } from './weights.js';

/** All calls on a thread share the planner's memory, so they take turns, one run at a time. */
let sharedPlanner: Planner | undefined;
const inTurn = pLimit(1);

/** Scores variants of one passage that each lack some of its tokens. */
export class SubsetScorer {
  private session?: Promise<SharedSession>;
  /** By the labels that they serve. */
  private readonly parts = new Map<string, Narrowed>();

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
    if (subsets.masks.length === 0) return new Float64Array();
    if (this.head === 'sigmoid') {
      const logits = await this.logits(passage, subsets, [label], signal);
      for (let variant = 0; variant < logits.length; variant++) logits[variant] = sigmoid(logits[variant]);
      return logits;
    }
    const labels = [...this.weights.headBiases.keys()];
    const logits = await this.logits(passage, subsets, labels, signal);
    return new Float64Array(logits.length / labels.length).map((_, variant) => {
      const own = logits.subarray(variant * labels.length, (variant + 1) * labels.length);
      return toProbabilities(own, this.head)[label];
    });
  }

  async release(): Promise<void> {
    await (await this.session)?.release();
  }

  /** A step of the graph takes microseconds, which is too little to share among threads. */
  private open(): Promise<SharedSession> {
    return shareSession(subsetsGraph(this.weights.layout), { ...this.runtime, threads: 1 });
  }

  /** [variants, labels] */
  private async logits(
    passage: CnnPassage,
    subsets: Subsets,
    labels: number[],
    signal?: AbortSignal,
  ): Promise<Float64Array> {
    const { runtime } = this;
    const weights = this.parts.get(labels.join()) ?? narrowed(this.weights, labels);
    this.parts.set(labels.join(), weights);
    const { layout } = weights;
    const { features, masks } = subsets;
    const session = await (this.session ??= this.open());
    const planner = (sharedPlanner ??= new Planner(MAX_WIDTH));
    const { projections, words } = await this.table.borrow([passage], (projected) =>
      blockedText(weights, projected, this.weights.layout.columns),
    );
    const table = new Tensor(projections, [
      projections.length / layout.filtersPerWidth,
      layout.filtersPerWidth,
    ]);
    const feeds = layout.widths.map((_, group) => ({
      projections: table,
      ...widthFeeds(weights, group),
    }));

    const variants = masks.length / features;
    const most = Math.min(
      PLAN_SIZE.variants,
      Math.floor(PLAN_SIZE.pieces / (words.length / TOKENS_PER_BLOCK)),
    );
    const size = Math.ceil(variants / Math.ceil(variants / most));
    const logits = constantParts(weights, variants);
    const pause = pacer(signal);
    for (let first = 0; first < variants; first += size) {
      const batch = { ...subsets, masks: masks.subarray(first * features, (first + size) * features) };
      const patterns = patternsOf(batch, layout.padding);
      const totals = logits.subarray(first * labels.length, (first + size) * labels.length);
      for (const [group, width] of layout.widths.entries()) {
        await pause();
        const result = await inTurn(() => {
          signal?.throwIfAborted();
          return session.run({
            ...feeds[group],
            ...planFeeds(planner.plan(words, patterns, width), runtime.device),
          });
        });
        const parts = result.logits.data as Float32Array;
        for (let at = 0; at < totals.length; at++) totals[at] += parts[at];
      }
    }
    free(projections);
    return logits;
  }
}

/** What the biases add to the logits. */
function constantParts({ biases, head, headBiases }: Narrowed, variants: number): Float64Array {
  const logits = new Float64Array(variants * headBiases.length);
  for (const [label, headBias] of headBiases.entries()) {
    const part = biases.reduce(
      (sum, bias, filter) => sum + bias * head[label * biases.length + filter],
      headBias,
    );
    for (let at = label; at < logits.length; at += headBiases.length) logits[at] = part;
  }
  return logits;
}
