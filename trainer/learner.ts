import { quantize, type CnnWeights } from '../core/cnn/weights.js';
import type { Runtime } from '../core/contracts.js';
import { InputError } from '../core/errors.js';
import { free } from '../core/memory.js';
import type { Random } from '../core/random.js';
import { Adam } from './adam.js';
import type { Backend } from './backends/backend.js';
import { openBackend, type BackendName } from './backends/index.js';
import { makeBatch } from './batch.js';
import { EmbeddingTable } from './embedding-table.js';
import { attributions, jointLoss, logits, priorLoss, type Objective } from './loss.js';
import { OwnFilters } from './own-filters.js';
import type { Parameters } from './parameters.js';
import type { Priors } from './priors.js';
import type { Settings } from './recipe.js';
import type { Row } from './rows.js';
import type { Words } from './words.js';

const DENSE = ['kernels', 'biases', 'head', 'headBiases'] as const;
/** A new label starts from nothing, which the gentle rate of fine-tuning would never make up. */
const NEW_LABEL_RATE = 0.02;
const ROWS_PER_READING = 256;
const DROPOUT_POOL = 1 << 18;
/** When epochs are compared, a prior counts with at most this weight, or it alone would choose. */
const MAX_JUDGING_WEIGHT = 10;

export interface LearnerSetup {
  parameters: Parameters;
  kind: Objective['kind'];
  labels: string[];
  /** When fine-tuning, how many of the last labels are new. */
  newLabels?: number;
  priors: Priors;
  words: Words;
  settings: Settings;
  random: Random;
}

/** The weights under training, and the two things to do with them: take a step, and read scores. */
export class Learner {
  private readonly table: EmbeddingTable;
  private readonly ownFilters: OwnFilters;
  private readonly optimisers: Adam[];
  /** Each step takes its dropout mask from a random place in here, which is cheaper than drawing one. */
  private dropoutPool = new Float32Array(0);
  private steps = 0;

  private constructor(
    private readonly setup: LearnerSetup,
    private readonly objective: Objective,
    private readonly backend: Backend,
  ) {
    const { parameters, settings, words, labels, priors } = setup;
    this.ownFilters = new OwnFilters(parameters, settings, labels, priors);
    this.table = new EmbeddingTable(parameters.table, words.reader, settings.embeddingEpsilon);
    this.optimisers = DENSE.map((name) => new Adam(parameters[name]));
  }

  static async open(setup: LearnerSetup, backend: BackendName, runtime: Runtime): Promise<Learner> {
    const { parameters, settings, kind } = setup;
    const path = Array.from({ length: settings.pathSteps }, (_, step) => (step + 0.5) / settings.pathSteps);
    const context = { layout: parameters.layout, weights: parameters, path };
    return new Learner(
      setup,
      { kind, path, slopeFloor: settings.slopeFloor, temperature: settings.temperature },
      await openBackend(backend, context, runtime),
    );
  }

  /** @param pace multiplies the learning rates */
  async step(rows: Row[], pace: number): Promise<number> {
    const { parameters, settings, priors, newLabels = 0 } = this.setup;
    const batch = { ...makeBatch(rows, priors), dropout: this.dropoutMask(rows.length) };
    const vectors = this.table.vectors(batch.words);
    const gradients = await this.backend.gradients(batch, vectors, (...network) =>
      jointLoss(...network, batch, this.objective),
    );
    if (!Number.isFinite(gradients.loss)) {
      throw new InputError('Training diverged. Lower the learning rate, or the weights of the priors.');
    }
    this.steps++;
    const fresh = {
      kernels: 0,
      biases: 0,
      head: newLabels * parameters.layout.filters,
      headBiases: newLabels,
    };
    DENSE.forEach((name, index) => {
      const adam = this.optimisers[index];
      const settled = gradients[name].length - fresh[name];
      adam.beginStep(this.steps, settings.learningRate * pace);
      adam.update(gradients[name], 0, 0, settled);
      adam.beginStep(this.steps, NEW_LABEL_RATE * pace);
      adam.update(gradients[name], settled, settled, fresh[name]);
    });
    this.table.update(batch.words, gradients.vectors, this.steps, settings.embeddingRate * pace);
    this.ownFilters.close();
    free(vectors, gradients.vectors, gradients.kernels);
    return gradients.loss;
  }

  /** Each row's logits, and the mean loss of the priors on the rows. */
  async read(rows: Row[]): Promise<{ logits: number[][]; priorLoss: number }> {
    const all: number[][] = [];
    let total = 0;
    for (let from = 0; from < rows.length; from += ROWS_PER_READING) {
      const batch = makeBatch(rows.slice(from, from + ROWS_PER_READING), this.setup.priors);
      for (const constraint of batch.constraints) {
        for (const side of ['above', 'below'] as const) {
          constraint[side] = constraint[side].map((weight) => Math.min(weight, MAX_JUDGING_WEIGHT));
        }
      }
      await this.backend.forward(batch, this.table.vectors(batch.words), (features, top, sumActive) => {
        all.push(...(logits(features.maxima, top).arraySync() as number[][]));
        if (batch.constraints.length === 0) return;
        total += priorLoss(attributions(features, top, sumActive, this.objective), batch).dataSync()[0];
      });
    }
    return { logits: all, priorLoss: total / Math.max(1, rows.length) };
  }

  /** The weights as a model file holds them: each known word's n-grams folded into its row, then rounded. */
  weights(): CnnWeights {
    const { words } = this.setup;
    const { table, layout, kernels, biases, head, headBiases } = this.setup.parameters;
    const { dimensions } = layout;
    const first = Math.min(words.firstComposed, words.reader.settings.vocabulary.length);
    const composed = words.reader.settings.vocabulary
      .slice(first)
      .map((_, index) => words.known(first + index));
    const folded = table.slice();
    folded.set(this.table.vectors(composed).subarray(dimensions), first * dimensions);
    return { layout, embeddings: quantize(folded, dimensions), kernels, biases, head, headBiases };
  }

  release(): Promise<void> {
    return this.backend.release();
  }

  private dropoutMask(rows: number): Float32Array | undefined {
    const { settings, random, parameters } = this.setup;
    if (settings.dropout === 0) return undefined;
    const length = rows * parameters.layout.filters;
    if (this.dropoutPool.length < 2 * length) {
      const kept = 1 - settings.dropout;
      this.dropoutPool = new Float32Array(2 * length + DROPOUT_POOL).map(() =>
        random.next() < kept ? 1 / kept : 0,
      );
    }
    const start = random.below(this.dropoutPool.length - length);
    return this.dropoutPool.subarray(start, start + length);
  }
}
