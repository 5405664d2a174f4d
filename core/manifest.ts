import { z } from 'zod';

const probability = z.number().min(0).max(1);

export const cardSchema = z.looseObject({
  description: z.string().optional(),
  license: z.string().optional(),
  data: z
    .array(z.looseObject({ file: z.string(), rows: z.number(), credit: z.string().optional() }))
    .optional(),
  priors: z.array(z.looseObject({ terms: z.number(), target: z.number(), weight: z.number() })).optional(),
  metrics: z.record(z.string(), z.number()).optional(),
  /** Explanation methods that this model cannot serve, each with the reason. */
  unsupported: z.record(z.string(), z.string()).optional(),
});

export const manifestSchema = z
  .object({
    kind: z.enum(['cnn', 'transformer']),
    /** The names of the scores. */
    labels: z.array(z.string().min(1)).min(1),
    head: z.enum(['sigmoid', 'softmax']),
    /** A sigmoid model reports each label whose score reaches its threshold. */
    thresholds: z.array(probability),
    /** In place of that, report the band that the first score falls in: one more name than cuts. */
    bands: z.object({ names: z.array(z.string()), cuts: z.array(probability) }).optional(),
    /** Default moderation thresholds by label, set from precision and recall on dev data. */
    moderation: z
      .record(z.string(), z.object({ review: probability, block: probability.nullable() }))
      .optional(),
    /** ISO 639-1 codes. Empty means any language. */
    languages: z.array(z.string()),
    card: cardSchema,
  })
  .refine(({ labels }) => new Set(labels).size === labels.length, 'labels must differ')
  .refine(({ labels, thresholds }) => labels.length === thresholds.length, 'each label needs one threshold')
  .refine(
    ({ bands }) => !bands || bands.names.length === bands.cuts.length + 1,
    'bands need one more name than cuts',
  );

/** What every kind of model says about itself. */
export type Manifest = z.infer<typeof manifestSchema>;
export type Card = z.infer<typeof cardSchema>;

export function indexOfMax(values: ArrayLike<number>): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}

/** The labels that a text with these scores gets. */
export function labelsFor(
  { labels, head, thresholds, bands }: Manifest,
  scores: ArrayLike<number>,
): string[] {
  if (bands) return [bands.names[bands.cuts.filter((cut) => scores[0] >= cut).length]];
  if (head === 'softmax') return [labels[indexOfMax(scores)]];
  return labels.filter((_, index) => scores[index] >= thresholds[index]);
}
