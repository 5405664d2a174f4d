import { z } from 'zod';

/** The outputs of a packed graph. */
export const LOGITS = 'logits';
export const POOLED = 'pooled';

export const MIN_WINDOW = 8;

/** The `transformer` section of a model file. */
export const settingsSchema = z.object({
  /** The most tokens in one sequence, special ones included. */
  window: z.int().min(MIN_WINDOW),
  /** The token of the IG baseline. */
  padId: z.int().nonnegative().optional(),
  /** The harmful labels. A softmax model scores a long text by the window where they are highest. */
  flags: z.array(z.int().nonnegative()),
});

/** The `probe` section: what the gradient rules need to know about the graph's values. */
export const probeSchema = z.object({
  shapes: z.record(z.string(), z.array(z.union([z.number(), z.string()]))),
  types: z.record(z.string(), z.string()),
});

export type Settings = z.infer<typeof settingsSchema>;
