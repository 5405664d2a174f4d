import { encodeCnn } from '../core/cnn/file.js';
import type { Manifest } from '../core/manifest.js';
import type { Assessment } from './assessment.js';
import { foldCalibration } from './calibration.js';
import type { Learner } from './learner.js';
import type { Preparation } from './prepare.js';

/** The model file for the weights as they stand. */
export function exportModel(learner: Learner, preparation: Preparation, assessment: Assessment): Uint8Array {
  const { recipe, settings, base, labels, head, languages, words, files, lexicon } = preparation;
  const priors = [...(base?.priors ?? []), ...preparation.priors];
  const metrics = Object.entries(assessment.metrics).map(([name, value]) => [
    `dev.${name}`,
    Number(value.toFixed(4)),
  ]);
  const manifest: Manifest = {
    kind: 'cnn',
    labels,
    head,
    thresholds: assessment.thresholds,
    bands: assessment.bands,
    moderation: recipe.moderation ?? base?.manifest.moderation,
    languages,
    card: {
      license: base?.manifest.card.license,
      ...recipe.card,
      tunedFrom: base?.version,
      data: [...(base?.manifest.card.data ?? []), ...files],
      priors: priors.map((prior) => ({ ...prior, terms: prior.terms.length })),
      metrics: Object.fromEntries(metrics),
    },
  };
  const weights = foldCalibration(learner.weights(), assessment.calibration);
  const training = { ...settings, network: undefined, seed: recipe.seed };
  return encodeCnn({ reader: words.reader, weights }, manifest, { priors, training, lexicon });
}
