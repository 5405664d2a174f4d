import { encodeCnn } from '../../core/cnn/file.js';
import { PADDING_WORD, Reader } from '../../core/cnn/reader.js';
import { Layout, quantize } from '../../core/cnn/weights.js';
import type { Manifest } from '../../core/manifest.js';
import { Random } from '../../core/random.js';

export const TINY_WORDS = `the a and you are is an i am to of for it this that not have day fine good nice
  friend bad idiot moron stupid worthless hate love gay straight parking people very what with was`.split(
  /\s+/,
);

const TOXICITY_LABELS = ['toxic', 'severe_toxic', 'obscene', 'threat', 'insult', 'identity_hate'];

interface TinyOptions extends Partial<Pick<Manifest, 'labels' | 'head' | 'bands' | 'moderation'>> {
  seed?: number;
  sections?: object;
}

/** A small CNN model file with random weights. */
export function tinyModel({ labels = TOXICITY_LABELS, seed = 1, sections, ...manifest }: TinyOptions = {}) {
  const random = new Random(seed);
  const draw = (length: number, size: number) =>
    Float32Array.from({ length }, () => (random.next() * 2 - 1) * size);
  const reader = new Reader({ vocabulary: [PADDING_WORD, ...TINY_WORDS], buckets: 64, replaced: [] });
  const layout = new Layout({ dimensions: 8, widths: [2, 3, 4], filtersPerWidth: 8 });
  const weights = {
    layout,
    embeddings: quantize(
      draw(reader.rows * layout.dimensions, 1).fill(0, 0, layout.dimensions),
      layout.dimensions,
    ),
    kernels: draw(layout.columns * layout.dimensions, 0.5),
    biases: draw(layout.filters, 0.8),
    head: draw(labels.length * layout.filters, 0.5),
    headBiases: draw(labels.length, 0.5),
  };
  const thresholds = labels.map(() => 0.5);
  return encodeCnn(
    { reader, weights },
    { kind: 'cnn', labels, head: 'sigmoid', thresholds, languages: ['en'], card: {}, ...manifest },
    sections,
  );
}
