import type { Recipe, Settings } from './recipe.js';

/** Section 4.2 of the paper. Its lambda of 1e6 is on a mean over 100 positions: 1e4 on a sum. */
export const PAPER: Settings = {
  epochs: 10,
  patience: 2,
  batchSize: 128,
  learningRate: 0.001,
  embeddingRate: 0.001,
  embeddingEpsilon: 1e-8,
  schedule: 'constant',
  dropout: 0.2,
  network: { dimensions: 128, widths: [2, 3, 4], filtersPerWidth: 128 },
  ownFilters: {},
  ownDimensions: 0,
  minCount: 5,
  maxWords: 200_000,
  buckets: 1,
  maxTokens: 100,
  pathSteps: 50,
  slopeFloor: 0,
  resetNeutral: false,
  neutralWeight: 1e4,
  emphasisWeight: 3,
  rationaleWeight: 0,
  lexiconWeight: 0,
  temperature: 2,
  wordDropout: 0,
  spellingNoise: 0,
  termSwap: 0,
  contexts: 0,
  mentions: 0,
  fragments: 0,
  rareFragments: 0,
  longTexts: 0,
  rehearsal: 0,
};

const DEFAULT: Settings = {
  ...PAPER,
  epochs: 5,
  patience: 100,
  learningRate: 0.002,
  embeddingRate: 0.004,
  embeddingEpsilon: 1e-6,
  schedule: 'falling',
  dropout: 0.4,
  minCount: 2,
  maxWords: 70_000,
  buckets: 32_768,
  maxTokens: 1000,
  pathSteps: 24,
  slopeFloor: 0.02,
  resetNeutral: true,
  neutralWeight: 1e3,
  rationaleWeight: 5,
  wordDropout: 0.03,
  spellingNoise: 0.04,
  termSwap: 0.2,
  contexts: 8,
  mentions: 2,
  fragments: 16,
  rareFragments: 2,
  longTexts: 1,
};

const FINE_TUNING: Partial<Settings> = {
  learningRate: 5e-5,
  // Only words that the new rows really contradict get a gradient past this epsilon, and those move fast.
  embeddingRate: 0.03,
  embeddingEpsilon: 1e-3,
  dropout: 0,
  contexts: 48,
  mentions: 8,
  rehearsal: 2,
};

/** A small file needs smaller batches and more epochs to get this many updates. */
const MIN_STEPS = 300;
const SMALL = { rows: 20_000, batchSize: 32, maxEpochs: 30 };

export function settingsFor({ preset, from, settings }: Recipe, rows: number): Settings {
  if (preset === 'paper') return { ...PAPER, ...settings };
  const batchSize = settings.batchSize ?? (rows < SMALL.rows ? SMALL.batchSize : DEFAULT.batchSize);
  const needed = Math.min(SMALL.maxEpochs, Math.ceil(MIN_STEPS / Math.ceil(rows / batchSize)));
  const epochs = Math.max(needed, from ? 2 : DEFAULT.epochs);
  return { ...DEFAULT, batchSize, epochs, ...(from ? FINE_TUNING : {}), ...settings };
}
