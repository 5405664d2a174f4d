/** A word of a text. `text` is `source.slice(start, end)`, in UTF-16 units of the text as sent. */
export interface Token {
  text: string;
  start: number;
  end: number;
  /** The word as the model reads it: "1D10T" is `idiot`. */
  word: string;
}

/** A text as one network has read it. Networks extend it with their own encoding. */
export interface Passage {
  text: string;
  tokens: Token[];
}

export interface IgOptions {
  /** Fixes the number of steps on the path. Networks with exact IG ignore it. */
  steps?: number;
}

export interface Attribution {
  /** One for each token. */
  weights: Float64Array;
  baselineScore: number;
  /** The sum of the weights, less `score - baselineScore`. */
  delta: number;
  /** Present where IG is a numerical integral. */
  steps?: number;
  converged?: boolean;
}

export interface Attributed {
  scores: Float64Array;
  /** The index of the score that was explained. */
  label: number;
  attribution: Attribution;
}

/** Variants of one passage, each with some of its tokens deleted. */
export interface Subsets {
  /** For each token, the feature that it belongs to. */
  featureOf: Int32Array;
  features: number;
  /** One row of `features` flags for each variant: 1 keeps the feature's tokens. */
  masks: Uint8Array;
}

export interface Neighbor {
  word: string;
  similarity: number;
}

/**
 * What explainers need from a kind of model. Scores are probabilities in the order of the manifest's
 * labels, and a passage's results never depend on the rest of its batch. Calls may overlap. Long calls
 * yield to the event loop between runs of a graph, and stop there when `signal` aborts.
 */
export interface Network<P extends Passage = Passage> {
  /** `heavy` networks take milliseconds for a text, so explainers give them fewer samples. */
  readonly cost: 'light' | 'heavy';
  read(text: string): P;
  /** True when the words alone show that the text is in the model's language, which spares detection. */
  isFamiliar(passage: P): boolean;
  score(passages: P[], signal?: AbortSignal): Promise<Float64Array[]>;
  /** Integrated Gradients of the score that `pickLabel` chooses from each passage's scores. */
  attribute(
    passages: P[],
    pickLabel: (scores: Float64Array) => number,
    options: IgOptions,
    signal?: AbortSignal,
  ): Promise<Attributed[]>;
  /** One label's score for each variant. */
  scoreSubsets(passage: P, subsets: Subsets, label: number, signal?: AbortSignal): Promise<Float64Array>;
  /** The pooled representation that the last layer reads. */
  represent(passages: P[], signal?: AbortSignal): Promise<Float32Array[]>;
  /** The nearest words by cosine in the embedding space, without `word` itself. */
  neighbors(word: string, limit: number): Promise<Neighbor[]>;
  /** Runs the file's own graph, and throws an `InputError` unless it gives sound scores. */
  verify(): Promise<void>;
  release(): Promise<void>;
}

export type Device = 'cpu' | 'cuda';

/** Where graphs run. */
export interface Runtime {
  device: Device;
  threads: number;
}
