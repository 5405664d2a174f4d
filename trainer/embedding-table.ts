import type { Reader } from '../core/cnn/reader.js';
import { Adam } from './adam.js';
import type { Word } from './words.js';

const GRAM_MEMORY = 0.99;

/** The embeddings under training, in full precision. */
export class EmbeddingTable {
  private readonly adam: Adam;
  /** A step touches many n-grams, so they get a cheaper rule than Adam: RMSProp with one moment a row. */
  private readonly gramMoments: Float32Array;
  private readonly dimensions: number;

  constructor(
    private readonly values: Float32Array,
    private readonly reader: Reader,
    private readonly epsilon: number,
  ) {
    this.dimensions = (values.length / reader.rows) | 0;
    this.adam = new Adam(values.subarray(0, reader.settings.vocabulary.length * this.dimensions), epsilon);
    this.gramMoments = new Float32Array(reader.rows);
  }

  /** [1 + words, dimensions], with the padding first. */
  vectors(words: Word[]): Float32Array {
    const { values, dimensions } = this;
    const vectors = new Float32Array((words.length + 1) * dimensions);
    for (let index = 0; index < words.length; index++) {
      const { id, spelling } = words[index];
      const to = (index + 1) * dimensions;
      vectors.set(values.subarray(id * dimensions, (id + 1) * dimensions), to);
      if (spelling === undefined) continue;
      const grams = this.reader.gramRows(spelling);
      for (const gram of grams)
        addScaled(vectors, to, values, gram * dimensions, dimensions, 1 / grams.length);
    }
    return vectors;
  }

  /** @param gradients in the shape that `vectors` gave */
  update(words: Word[], gradients: Float32Array, step: number, learningRate: number): void {
    const { adam, dimensions, values, gramMoments } = this;
    adam.beginStep(step, learningRate);
    for (let index = 0; index < words.length; index++) {
      const { id, spelling } = words[index];
      const from = (index + 1) * dimensions;
      let first = from;
      while (first < from + dimensions && gradients[first] === 0) first++;
      // A word under no winning window has no gradient.
      if (first === from + dimensions) continue;
      if (id > 0) adam.update(gradients, from, id * dimensions, dimensions);
      if (spelling === undefined) continue;
      let squares = 0;
      for (let at = first; at < from + dimensions; at++) squares += gradients[at] * gradients[at];
      for (const gram of this.reader.gramRows(spelling)) {
        gramMoments[gram] = GRAM_MEMORY * gramMoments[gram] + ((1 - GRAM_MEMORY) * squares) / dimensions;
        const rate = learningRate / (Math.sqrt(gramMoments[gram]) + this.epsilon);
        addScaled(values, gram * dimensions, gradients, from, dimensions, -rate);
      }
    }
  }
}

function addScaled(
  target: Float32Array,
  to: number,
  source: Float32Array,
  from: number,
  length: number,
  scale: number,
): void {
  for (let offset = 0; offset < length; offset++) target[to + offset] += source[from + offset] * scale;
}
