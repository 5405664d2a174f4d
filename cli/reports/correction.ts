import { decodeModelFile } from '../../core/model-file.js';
import { termsOf } from '../../trainer/priors.js';
import type { RecipeInput } from '../../trainer/recipe.js';
import type { Trained } from '../../trainer/train.js';
import { withModel } from '../data-options.js';
import { printable } from '../terminal.js';

const REVERSED_AUC = 0.4;

/** Asks the starting model, and gives what a correction of it changed that the dev figures do not show. */
export async function correctionNotes(
  from: string,
  priors: NonNullable<RecipeInput['priors']>,
): Promise<(corrected: Trained) => string[]> {
  const neutral = priors.filter(({ target, labels }) => !target && !labels);
  const terms = (await Promise.all(neutral.map(({ terms }) => termsOf(terms as string | string[])))).flat();
  const { manifest, results } = await withModel({ model: from, device: 'cpu' }, async (model) => ({
    manifest: model.manifest,
    results: await model.predict(terms),
  }));
  // Classes and bands give every text a label.
  const flags = manifest.head === 'sigmoid' && !manifest.bands;
  const losses = results.flatMap(({ labels }, index) =>
    flags && labels.length > 0
      ? [`"${terms[index]}" was enough for ${labels.join(', ')}. Abuse that rests on it is now missed too.`]
      : [],
  );
  return ({ bytes, best }) => {
    const added = decodeModelFile(bytes).manifest.labels.slice(manifest.labels.length);
    const gains = added.map(
      (label) => `"${label}" is a new label. To teach an old one, use --labels COLUMN=LABEL.`,
    );
    // This is no refusal, since a file of the model's own mistakes looks the same.
    const doubts = manifest.labels
      .filter((label) => best.metrics[`${label}.auc`] < REVERSED_AUC)
      .map(
        (label) =>
          `Your "${label}" runs against the model's. If 0 means ${label}, use --labels COLUMN:0=${label}.`,
      );
    return [...doubts, ...gains, ...losses].map((note) => `note: ${printable(note)}`);
  };
}
