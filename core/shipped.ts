import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export const SHIPPED_MODELS = ['toxicity', 'sentiment'];

/** The scores that moderation and the compatible routes look for. */
export const TOXICITY_LABELS = ['toxic', 'severe_toxic', 'obscene', 'threat', 'insult', 'identity_hate'];

export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('priorlens/package.json'));

/** The file for a shipped model's name. Anything else is already a path. */
export function modelPath(nameOrPath: string): string {
  return SHIPPED_MODELS.includes(nameOrPath)
    ? join(PACKAGE_ROOT, 'models', `${nameOrPath}.onnx`)
    : nameOrPath;
}
