import onnxProto from 'onnx-proto';

export type { onnx as Onnx } from 'onnx-proto';
export const { onnx } = onnxProto;
