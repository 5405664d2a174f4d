import { encodeCnn } from '../../core/cnn/file.js';
import { PADDING_WORD, Reader } from '../../core/cnn/reader.js';
import { Layout, quantize } from '../../core/cnn/weights.js';
import { loadModel } from '../../core/load.js';
import type { Manifest } from '../../core/manifest.js';

/**
 * A real CNN whose behaviour is known: each listed word adds its effects to the logits, once however often
 * it occurs, and all other words do nothing.
 */
export function wordModel(
  effects: Record<string, number[]>,
  baseLogits: number[],
  manifest: Partial<Manifest> = {},
  sections: object = {},
) {
  const words = Object.keys(effects);
  const size = words.length;
  const reader = new Reader({ vocabulary: [PADDING_WORD, ...words], buckets: 1, replaced: [] });
  const identity = Float32Array.from({ length: size * size }, (_, at) => Number(at % (size + 1) === 0));
  const table = new Float32Array(reader.rows * size);
  table.set(identity, size);
  const weights = {
    layout: new Layout({ dimensions: size, widths: [1], filtersPerWidth: size }),
    embeddings: quantize(table, size),
    kernels: identity,
    biases: new Float32Array(size),
    head: Float32Array.from(baseLogits.flatMap((_, label) => words.map((word) => effects[word][label]))),
    headBiases: Float32Array.from(baseLogits),
  };
  const thresholds = baseLogits.map(() => 0.5);
  const defaults = {
    kind: 'cnn',
    labels: ['toxic'],
    head: 'sigmoid',
    thresholds,
    languages: [],
    card: {},
  } satisfies Manifest;
  return loadModel(encodeCnn({ reader, weights }, { ...defaults, ...manifest }, sections));
}

export const insultModel = () => wordModel({ idiot: [5], moron: [5], silly: [1], thanks: [-1] }, [-3]);

export const moodModel = (sections?: object) =>
  wordModel(
    { great: [3], nice: [1], awful: [-3], okay: [0.2] },
    [0],
    { labels: ['positive'], bands: { names: ['negative', 'neutral', 'positive'], cuts: [0.4, 0.6] } },
    sections,
  );
