import type { Model } from '../../core/model.js';

/** The second reaches the spelling tables and the language detector, and is too long for LIME to try every subset. */
const TEXTS = [
  'warm up',
  'dieser kurze Satz weckt die Spracherkennung auf, und er ist gerade lang genug für eine echte Stichprobe',
];

/** First uses are slow, and no request should pay for them. A heavy model's explanations are too dear to rehearse. */
export async function warmUp(model: Model): Promise<void> {
  await model.predict(TEXTS);
  if (model.network.cost === 'heavy' || model.manifest.card.unsupported) return;
  await model.explain(TEXTS, { methods: ['ig', 'lime'] });
}
