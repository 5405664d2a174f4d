import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadModel } from '../../core/index.js';
import { onnx, type Onnx } from '../../core/onnx/proto.js';
import { PACKAGE_ROOT } from '../../core/shipped.js';
import { pack, type PackOptions } from '../../core/transformer/pack.js';

/** Real exports of tiny random models, written by bench/transformer/fixtures.py. */
export const FAMILIES = ['bert', 'distilbert', 'roberta', 'xlm-roberta'];

/** Gives the `bert` export the six toxicity labels. */
export const TOXICITY_MAP = { toxicity: 'toxic', identity_attack: 'identity_hate' };

export const exportOf = (family: string) => join(PACKAGE_ROOT, 'test/core/transformer/fixtures', family);

export async function tinyTransformer(family = 'bert', options: PackOptions = {}) {
  return loadModel((await pack(exportOf(family), options)).bytes, { device: 'cpu' });
}

/** Call at the top of a test file. The function that it returns copies an export for a test to change. */
export function scratchExports() {
  const root = mkdtempSync(join(tmpdir(), 'priorlens-exports-'));
  afterAll(() => rmSync(root, { recursive: true }));
  return (family: string) => {
    const dir = mkdtempSync(join(root, family));
    cpSync(exportOf(family), dir, { recursive: true });
    return dir;
  };
}

export function editJson(path: string, changes: object) {
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...changes }));
}

export function editGraph(dir: string, edit: (graph: Onnx.GraphProto) => void) {
  const path = join(dir, 'model.onnx');
  const model = onnx.ModelProto.decode(readFileSync(path));
  edit(model.graph as Onnx.GraphProto);
  writeFileSync(path, onnx.ModelProto.encode(model).finish());
}
