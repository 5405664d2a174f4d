import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export const SHIPPED_MODELS = ['toxicity', 'sentiment'];

export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('priorlens/package.json'));

/** The file for a shipped model's name. Anything else is already a path. */
export function modelPath(nameOrPath: string): string {
  return SHIPPED_MODELS.includes(nameOrPath)
    ? join(PACKAGE_ROOT, 'models', `${nameOrPath}.onnx`)
    : nameOrPath;
}
