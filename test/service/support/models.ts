import { encodeCnn } from '../../../core/cnn/file.js';
import { PADDING_WORD, Reader } from '../../../core/cnn/reader.js';
import { Layout, quantize } from '../../../core/cnn/weights.js';
import type { Manifest } from '../../../core/manifest.js';
import { onnx, type Onnx } from '../../../core/onnx/proto.js';
import { TINY_WORDS, tinyModel } from '../../support/tiny-model.js';

const { DataType } = onnx.TensorProto;
const { AttributeType } = onnx.AttributeProto;

export const MANY_INSULTS = Array.from({ length: 200 }, (_, index) => `insult${index}x`);

/**
 * A model whose scores are known. Each label follows the strongest of its words alone, so a weaker one hides
 * behind it: `toxic` is 0.98 for "idiot", 0.95 for "moron" and 0.73 for "silly"; `threat` is 0.98 for "stab".
 */
export function keywordModel(manifest: Partial<Manifest> = {}) {
  const strengths = new Map(Object.entries({ idiot: 8, moron: 7, silly: 5, stab: -8 }));
  MANY_INSULTS.forEach((word, index) => strengths.set(word, 6 + index / 1000));
  const vocabulary = [...new Set([PADDING_WORD, ...TINY_WORDS, ...strengths.keys()])];
  const reader = new Reader({ vocabulary, buckets: 8, replaced: [] });
  const embeddings = Float32Array.from(
    { length: reader.rows },
    (_, row) => strengths.get(vocabulary[row]) ?? 0,
  );
  const weights = {
    layout: new Layout({ dimensions: 1, widths: [1], filtersPerWidth: 2 }),
    embeddings: quantize(embeddings, 1),
    kernels: Float32Array.of(1, -1),
    biases: Float32Array.of(0, 0),
    head: Float32Array.of(1, 0, 0, 1),
    headBiases: Float32Array.of(-4, -4),
  };
  const labels = ['toxic', 'threat'];
  return encodeCnn(
    { reader, weights },
    {
      kind: 'cnn',
      labels,
      head: 'sigmoid',
      thresholds: [0.5, 0.5],
      languages: ['en'],
      card: {},
      ...manifest,
    },
  );
}

export function alteredModel(alter: (model: Onnx.ModelProto, graph: Onnx.GraphProto) => void) {
  const model = onnx.ModelProto.decode(tinyModel());
  alter(model, model.graph as Onnx.GraphProto);
  return onnx.ModelProto.encode(model).finish();
}

const float = (name: string, value: number) => ({ name, dataType: DataType.FLOAT, floatData: [value] });

/** A model whose graph adds the value `extra`, made by the given nodes, to its scores. */
function withExtra(nodes: Onnx.INodeProto[], initializers: Onnx.ITensorProto[]) {
  return alteredModel((_, graph) => {
    graph.node.find(({ output }) => output![0] === 'scores')!.output = ['plain'];
    graph.node.push(...nodes, { opType: 'Add', input: ['plain', 'extra'], output: ['scores'] });
    graph.initializer.push(...initializers);
  });
}

export const modelGivingNaN = () => withExtra([], [float('extra', NaN)]);

export function hangingModel() {
  const scalar = (name: string, elemType: number) => ({
    name,
    type: { tensorType: { elemType, shape: {} } },
  });
  const body = {
    name: 'body',
    input: [scalar('turn', DataType.INT64), scalar('go', DataType.BOOL), scalar('x', DataType.FLOAT)],
    output: [scalar('again', DataType.BOOL), scalar('y', DataType.FLOAT)],
    node: [
      { opType: 'Identity', input: ['go'], output: ['again'] },
      { opType: 'Neg', input: ['x'], output: ['y'] },
    ],
  };
  const attribute = [{ name: 'body', type: AttributeType.GRAPH, g: body }];
  const turns = { name: 'turns', dataType: DataType.INT64, int64Data: [2 ** 50] };
  return withExtra(
    [{ opType: 'Loop', input: ['turns', '', 'zero'], output: ['extra'], attribute }],
    [turns, float('zero', 0)],
  );
}

/** Its graph fills 1 GB. */
export function swellingModel() {
  const nodes = [
    {
      opType: 'RandomUniform',
      output: ['noise'],
      attribute: [{ name: 'shape', type: AttributeType.INTS, ints: [2 ** 28] }],
    },
    { opType: 'ReduceMin', input: ['noise'], output: ['extra'] },
  ];
  return withExtra(nodes, []);
}
