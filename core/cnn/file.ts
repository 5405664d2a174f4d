import { InputError } from '../errors.js';
import type { Manifest } from '../manifest.js';
import { encodeModelFile, type ModelFile } from '../model-file.js';
import { GraphBuilder } from '../onnx/graph.js';
import { Reader, readerSchema, type ReaderSettings } from './reader.js';
import { Layout, shapeSchema, type CnnWeights } from './weights.js';

export interface Cnn {
  reader: Reader;
  weights: CnnWeights;
}

/**
 * The network in its textbook form, for any ONNX runtime. `rows` is [texts, tokens, pieces]: a token's
 * vector is the mean of its nonzero rows of the embedding table, and zeros pad both axes.
 */
function textbookGraph(weights: CnnWeights, { head, labels }: Manifest): GraphBuilder {
  const { dimensions, widths, filtersPerWidth, filters, columns, firstSlots, padding } = weights.layout;
  const { values, scales } = weights.embeddings;
  const graph = new GraphBuilder('cnn');
  const toFloat = (value: string): string => graph.op('Cast', [value], { to: 1 });
  const one = graph.constant(Float32Array.of(1), []);
  const rows = graph.input('rows', 'int32', ['texts', 'tokens', 'pieces']);

  const pieces = graph.op('Mul', [
    toFloat(graph.op('Gather', [graph.constant(values, [scales.length, dimensions], 'embeddings'), rows])),
    graph.op('Gather', [graph.constant(scales, [scales.length, 1], 'scales'), rows]),
  ]);
  const pieceAxis = graph.integers([2]);
  const count = graph.op('ReduceSum', [graph.op('Min', [toFloat(rows), one]), pieceAxis]);
  const sum = graph.op('ReduceSum', [pieces, pieceAxis], { keepdims: 0 });
  const vectors = graph.op('Div', [sum, graph.op('Max', [count, one])]);
  const channels = graph.op('Transpose', [vectors], { perm: [0, 2, 1] });

  const kernels = graph.constant(weights.kernels, [columns, dimensions], 'kernels');
  const maxima = widths.map((width, index) => {
    const bounds = [firstSlots[index], firstSlots[index] + width].map((slot) =>
      graph.integers([slot * filtersPerWidth]),
    );
    const bank = graph.op('Reshape', [
      graph.op('Slice', [kernels, ...bounds]),
      graph.integers([width, -1, dimensions]),
    ]);
    const convolved = graph.op('Conv', [channels, graph.op('Transpose', [bank], { perm: [1, 2, 0] })], {
      pads: [padding, padding],
    });
    return graph.op('ReduceMax', [convolved], { axes: [2], keepdims: 0 });
  });
  // A window of padding alone always competes, and it is worth 0.
  const floored = graph.op('Relu', [graph.op('Concat', maxima, { axis: 1 })]);
  const pooled = graph.op('Relu', [
    graph.op('Add', [floored, graph.constant(weights.biases, [filters], 'biases')]),
  ]);
  const last = [
    graph.constant(weights.head, [labels.length, filters], 'head'),
    graph.constant(weights.headBiases, [labels.length], 'headBiases'),
  ];
  const logits = graph.op('Gemm', [pooled, ...last], { transB: 1 });
  const scores = graph.op(head === 'softmax' ? 'Softmax' : 'Sigmoid', [logits]);
  graph.output('scores', scores, 'float32', ['texts', labels.length]);
  return graph;
}

export function encodeCnn({ reader, weights }: Cnn, manifest: Manifest, sections: object = {}): Uint8Array {
  const network = shapeSchema.parse(weights.layout);
  const model = textbookGraph(weights, manifest).toModel();
  return encodeModelFile(model, manifest, { network, tokenizer: reader.settings, ...sections });
}

export function readerSettingsOf(file: ModelFile): ReaderSettings {
  return file.section('tokenizer', readerSchema);
}

export function decodeCnn(file: ModelFile, reader = new Reader(readerSettingsOf(file))): Cnn {
  const layout = new Layout(file.section('network', shapeSchema));
  const labels = file.manifest.labels.length;

  function bytesOf(name: string, length: number): Uint8Array {
    const bytes = file.proto.graph?.initializer?.find((tensor) => tensor.name === name)?.rawData;
    if (bytes?.length !== length) throw new InputError(`The model file's "${name}" do not fit its metadata.`);
    return bytes;
  }
  function floats(name: string, length: number): Float32Array {
    // The file's bytes are not aligned for floats, so they are copied.
    const values = new Float32Array(
      new Uint8Array(bytesOf(name, length * Float32Array.BYTES_PER_ELEMENT)).buffer,
    );
    if (!values.every(Number.isFinite))
      throw new InputError(`The model file's "${name}" hold NaN or infinity.`);
    return values;
  }

  const { buffer, byteOffset, length } = bytesOf('embeddings', reader.rows * layout.dimensions);
  const embeddings = {
    values: new Int8Array(buffer, byteOffset, length),
    scales: floats('scales', reader.rows),
  };
  const weights = {
    layout,
    embeddings,
    kernels: floats('kernels', layout.columns * layout.dimensions),
    biases: floats('biases', layout.filters),
    head: floats('head', labels * layout.filters),
    headBiases: floats('headBiases', labels),
  };
  return { reader, weights };
}
