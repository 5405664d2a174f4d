import { z } from 'zod';
import { shapeSchema } from '../core/cnn/weights.js';
import { InputError } from '../core/errors.js';
import { cardSchema, manifestSchema } from '../core/manifest.js';

const share = z.number().min(0).max(1);
/** A file of terms, or the terms themselves. */
const terms = z.union([z.string(), z.array(z.coerce.string())]);

const fileOrObject = (source: unknown): unknown => (typeof source === 'string' ? { file: source } : source);
const fileFields = {
  file: z.string(),
  /** The label columns to read, each as `column` or `column=label`. An empty list reads the texts alone. */
  labels: z.array(z.string()).optional(),
  /** Multiplies the loss of the file's rows. */
  weight: z.number().positive().default(1),
};

const sourceSchema = z.preprocess(
  fileOrObject,
  z.strictObject({
    ...fileFields,
    textColumn: z.string().optional(),
    /** A stronger model's scores for some of the file's texts, as `priorlens label` prints them. */
    teacher: z.preprocess(fileOrObject, z.strictObject(fileFields)).optional(),
    /** Keeps this share of the rows, chosen by the seed. */
    fraction: z.number().positive().max(1).default(1),
    /** Fills a label that the file lacks: with a number, or from the positive rows of another label. */
    fill: z.record(z.string(), z.union([share, z.string()])).default({}),
    credit: z.string().optional(),
  }),
);

export const priorSchema = z.strictObject({
  terms,
  /** The attribution that each occurrence should have. */
  target: z.number().min(-1).max(1).default(0),
  /** The paper's lambda, on a sum over each text's tokens. */
  weight: z.number().positive().optional(),
  labels: z.array(z.string()).optional(),
  /** Punishes only attributions above, or only those below, the target. */
  side: z.enum(['both', 'above', 'below']).default('both'),
  /** Applies only where the row's own label is positive, or negative. */
  rows: z.enum(['all', 'positive', 'negative']).optional(),
});

export const settingsSchema = z.strictObject({
  epochs: z.int().min(1),
  /** Stops after this many epochs without a better model. */
  patience: z.int().min(1),
  batchSize: z.int().min(1).max(4096),
  learningRate: z.number().positive(),
  embeddingRate: z.number().min(0),
  /** Adam's epsilon for the embeddings. A larger one keeps faint gradients from moving rare words. */
  embeddingEpsilon: z.number().positive(),
  schedule: z.enum(['constant', 'falling']),
  dropout: z.number().min(0).max(0.9),
  network: shapeSchema,
  /** By label, the share of the filters that it alone reads, so that priors on other labels leave them free. */
  ownFilters: z.record(z.string(), share),
  /** The first neutral prior's words keep only this many numbers, which only the labels that it spares may read. */
  ownDimensions: z.int().min(0),
  minCount: z.int().min(1),
  maxWords: z.int().min(1),
  buckets: z.int().min(1),
  /** Training reads this much of each text. Serving always reads all of it. */
  maxTokens: z.int().min(1),
  /** Steps of the path integral inside the prior's loss. */
  pathSteps: z.int().min(1).max(1000),
  slopeFloor: z.number().min(0).max(0.25),
  /** Starts words that are neutral for every label at the baseline, where their prior already holds. */
  resetNeutral: z.boolean(),
  neutralWeight: z.number().positive(),
  emphasisWeight: z.number().positive(),
  rationaleWeight: z.number().min(0),
  lexiconWeight: z.number().min(0),
  /** Divides both models' logits where a teacher's scores are learnt, so that its faint doubts count too. */
  temperature: z.number().min(1).max(100),
  /** The share of words dropped, and of words misspelt, in each reading of a row. */
  wordDropout: share,
  spellingNoise: share,
  /** The share of neutral terms swapped for another term of the same list. */
  termSwap: share,
  /** Made-up rows in each batch: neutral terms in new contexts, harmless fragments, and so on. */
  contexts: z.int().min(0),
  mentions: z.int().min(0),
  fragments: z.int().min(0),
  rareFragments: z.int().min(0),
  longTexts: z.int().min(0),
  /** Made-up rows that the starting model labels, for each real row, when fine-tuning. */
  rehearsal: z.number().min(0),
});

export const RETARGET_LISTS = ['groups', 'pronouns', 'verbs', 'auxiliaries', 'negations'] as const;

const recipeSchema = z.strictObject({
  /** A correction by priors alone needs none. */
  data: z.array(sourceSchema).default([]),
  dev: z.array(sourceSchema).default([]),
  labels: z.array(z.string()).optional(),
  textColumn: z.string().optional(),
  preset: z.enum(['default', 'paper']).default('default'),
  seed: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(1),
  from: z.string().optional(),
  embeddings: z.string().optional(),
  lexicon: z.string().optional(),
  priors: z.array(priorSchema).default([]),
  /** The paper's two rivals to priors. */
  importance: z.strictObject({ terms, weight: z.number().positive().default(10) }).optional(),
  replace: terms.optional(),
  /** In each batch, `rows` short rows are aimed at a group, with `label` set to their `from`. */
  retarget: z
    .strictObject({
      pronouns: terms,
      groups: terms,
      /** Linking verbs. Whatever stands before one is swapped for the group, and the verb for the first of these. */
      verbs: terms.optional(),
      /** In a row with no such verb, a negation goes after the last of these. */
      auxiliaries: terms.optional(),
      negations: terms.optional(),
      /** Sentiment files, whose positive rows are aimed at groups too. */
      kind: z.array(z.string()).default([]),
      label: z.string(),
      from: z.string(),
      rows: z.int().min(2).default(12),
    })
    .optional(),
  /** Names for a low, a middling and a high first score. */
  bands: z.array(z.string()).length(3).optional(),
  /** The labels whose dev loss chooses the epoch. Default: all. */
  judgeBy: z.array(z.string()).min(1).optional(),
  /** By label, in place of the one that dev would choose. */
  thresholds: z.record(z.string(), share).default({}),
  moderation: manifestSchema.shape.moderation,
  languages: z.array(z.string()).optional(),
  card: cardSchema.default({}),
  settings: settingsSchema.partial().default({}),
});

export type RecipeInput = z.input<typeof recipeSchema>;
export type Recipe = z.output<typeof recipeSchema>;
export type Source = z.output<typeof sourceSchema>;
export type PriorSpec = z.output<typeof priorSchema>;
export type Settings = z.output<typeof settingsSchema>;

export function parseRecipe(input: unknown): Recipe {
  const { data, error } = recipeSchema.safeParse(input);
  if (error) throw new InputError(`The recipe is not valid:\n${z.prettifyError(error)}`);
  return data;
}
