import { z } from 'zod';
import type { Device, Neighbor, Network, Passage } from './contracts.js';
import { InputError } from './errors.js';
import type { Explainer, Subject } from './explainers/explainer.js';
import {
  explainers,
  METHODS,
  UNSIGNED_METHODS,
  type Method,
  type MethodOptions,
} from './explainers/index.js';
import { checkOptions, wholeNumber } from './explainers/options.js';
import { languageOf } from './language.js';
import { leaningOf, withPolarities, type Lexicon } from './lexicon.js';
import { checkText, checkTexts } from './limits.js';
import { indexOfMax, labelsFor, type Manifest } from './manifest.js';
import { rounded, type ExplainedPrediction, type Explanation, type Prediction } from './results.js';

const neighborsSchema = z.object({ limit: wholeNumber(1, 1000) });
const EXPLAIN_OPTIONS = ['methods', 'label', 'signal', ...METHODS];

export interface ExplainOptions extends MethodOptions {
  /** Default `['ig']`. */
  methods?: Method[];
  /** The score to explain. Default: the first, or for a softmax model the highest. */
  label?: string;
  signal?: AbortSignal;
}

/** A loaded model of any kind. The service, the command and the library all answer through it. */
export class Model {
  private released?: Promise<void>;

  constructor(
    readonly version: string,
    readonly manifest: Manifest,
    readonly network: Network,
    readonly device: Device,
    private readonly lexicon?: Lexicon,
  ) {}

  /**
   * @example
   * const [result] = await model.predict(['you are an idiot']);
   * result.labels; // ['toxic', 'insult', ...]
   */
  async predict(texts: string[], signal?: AbortSignal): Promise<Prediction[]> {
    const passages = this.read(texts);
    const scores = await this.network.score(passages, signal);
    return Promise.all(passages.map((passage, index) => this.prediction(passage, scores[index])));
  }

  /**
   * @example
   * const [result] = await model.explain(['you are an idiot'], { label: 'insult' });
   * result.explanations.ig?.tokens; // [..., { text: 'idiot', start: 11, end: 16, weight: 0.8 }]
   */
  async explain(texts: string[], options: ExplainOptions = {}): Promise<ExplainedPrediction[]> {
    const unknown = Object.keys(options).find((key) => !EXPLAIN_OPTIONS.includes(key));
    if (unknown !== undefined)
      throw new InputError(
        `${unknown} is not an option. explain takes ${EXPLAIN_OPTIONS.join(', ')}.`,
        unknown,
      );
    const methods = this.checkMethods(options.methods ?? ['ig']);
    const subject = this.subject(texts, options.label, options.signal);

    const results: ExplainedPrediction[] = [];
    for (const method of methods) {
      const explainer = explainers[method] as Explainer<object, Explanation>;
      const explained = await explainer(subject, options[method] ?? {});
      for (const [index, { scores, explanation }] of explained.entries()) {
        const passage = subject.passages[index];
        results[index] ??= { ...(await this.prediction(passage, scores)), explanations: {} };
        const annotated = this.withLexicon(explanation, method, passage, scores[subject.pickLabel(scores)]);
        Object.assign(results[index].explanations, { [method]: annotated });
      }
    }
    return results;
  }

  /**
   * @example
   * await model.neighbors('idiot', 3); // [{ word: 'moron', similarity: 0.8 }, ...]
   */
  async neighbors(word: string, limit = 10): Promise<Neighbor[]> {
    this.checkOpen();
    checkText(word, 'word');
    checkOptions(neighborsSchema, { limit });
    return this.network.neighbors(word, limit);
  }

  /** Checks and reads what an explainer works on. */
  subject(texts: string[], label?: string, signal?: AbortSignal): Subject {
    const { network, manifest } = this;
    return { network, manifest, pickLabel: this.labelPicker(label), passages: this.read(texts), signal };
  }

  /** Frees the model's memory. It answers no call after that. */
  release(): Promise<void> {
    return (this.released ??= this.network.release());
  }

  private checkOpen(): void {
    if (this.released) throw new Error('This model has been released. Load it again.');
  }

  private read(texts: string[]): Passage[] {
    this.checkOpen();
    checkTexts(texts);
    return texts.map((text) => this.network.read(text));
  }

  private async prediction(passage: Passage, scores: Float64Array): Promise<Prediction> {
    const { manifest, network } = this;
    return {
      scores: Object.fromEntries(manifest.labels.map((label, index) => [label, rounded(scores[index])])),
      labels: labelsFor(manifest, scores),
      language: await languageOf(passage, network, manifest.languages),
    };
  }

  private withLexicon(
    explanation: Explanation,
    method: Method,
    { tokens }: Passage,
    score: number,
  ): Explanation {
    if (!this.lexicon) return explanation;
    const side = UNSIGNED_METHODS.includes(method) && score < 0.5 ? -1 : 1;
    return withPolarities(explanation, tokens, this.lexicon, side * leaningOf(explanation.label));
  }

  private checkMethods(methods: Method[]): Set<Method> {
    if (!Array.isArray(methods) || methods.length === 0)
      throw new InputError('methods must name at least one method.', 'methods');
    for (const method of methods) {
      if (!METHODS.includes(method)) {
        throw new InputError(`Unknown method "${method}". The methods are ${METHODS.join(', ')}.`, 'methods');
      }
      const reason = this.manifest.card.unsupported?.[method];
      if (reason) throw new InputError(`This model does not support ${method}: ${reason}`, 'methods');
    }
    return new Set(methods);
  }

  private labelPicker(label: string | undefined): Subject['pickLabel'] {
    const { labels, head } = this.manifest;
    if (label === undefined) return head === 'softmax' ? indexOfMax : () => 0;
    const index = labels.indexOf(label);
    if (index < 0)
      throw new InputError(`This model has no score "${label}". It has ${labels.join(', ')}.`, 'label');
    return () => index;
  }
}
