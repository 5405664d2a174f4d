import type { Onnx } from '../../onnx/proto.js';
import { attributeOf, DataType, type Graph } from './graph.js';

/** The numbers in a small constant, however the exporter wrote it; `undefined` for a computed value. */
export function constantOf(graph: Graph, name: string): number[] | undefined {
  const weight = graph.weights.get(name);
  if (weight) return numbersOf(weight);
  const node = graph.nodes.find(({ output }) => output.includes(name));
  if (node?.opType === 'Identity') return constantOf(graph, node.input[0]);
  if (node?.opType !== 'Constant') return undefined;

  const tensor = attributeOf(node, 'value')?.t;
  if (tensor) return numbersOf(tensor);
  const scalar = attributeOf(node, 'value_int')?.i ?? attributeOf(node, 'value_float')?.f;
  return scalar == null ? attributeOf(node, 'value_ints')?.ints?.map(Number) : [Number(scalar)];
}

function numbersOf({
  dataType,
  rawData,
  floatData,
  int32Data,
  int64Data,
}: Onnx.ITensorProto): number[] | undefined {
  if (!rawData?.length) return [floatData, int32Data, int64Data].flatMap((list) => list?.map(Number) ?? []);
  // A copy, because the bytes need not be aligned.
  const { buffer } = new Uint8Array(rawData);
  if (dataType === DataType.FLOAT) return [...new Float32Array(buffer)];
  if (dataType === DataType.INT64) return Array.from(new BigInt64Array(buffer), Number);
  if (dataType === DataType.INT32) return [...new Int32Array(buffer)];
  if (dataType === DataType.UINT8) return [...new Uint8Array(buffer)];
  if (dataType === DataType.INT8) return [...new Int8Array(buffer)];
  return undefined;
}
