import { onnx, type Onnx } from './proto.js';

const { DataType } = onnx.TensorProto;
const { AttributeType } = onnx.AttributeProto;

const OPSET = 17;
const IR_VERSION = 8;

export const elementTypes = {
  float32: DataType.FLOAT,
  int8: DataType.INT8,
  uint8: DataType.UINT8,
  int32: DataType.INT32,
  int64: DataType.INT64,
  bool: DataType.BOOL,
} as const;

export type ElementType = keyof typeof elementTypes;
export type TensorData = Float32Array | Int8Array | Int32Array | BigInt64Array;
export type Attributes = Record<string, number | number[] | string | { float: number }>;

function typeOf(data: TensorData): ElementType {
  if (data instanceof Float32Array) return 'float32';
  if (data instanceof Int8Array) return 'int8';
  return data instanceof Int32Array ? 'int32' : 'int64';
}

function attribute(name: string, value: Attributes[string]): Onnx.IAttributeProto {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: value };
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: Buffer.from(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value };
  return { name, type: AttributeType.FLOAT, f: value.float };
}

function valueInfo(name: string, type: ElementType, shape: (number | string)[]): Onnx.IValueInfoProto {
  const dim = shape.map((size) => (typeof size === 'number' ? { dimValue: size } : { dimParam: size }));
  return { name, type: { tensorType: { elemType: elementTypes[type], shape: { dim } } } };
}

/** Builds an ONNX graph. Each method returns the name of the value that it adds. */
export class GraphBuilder {
  readonly nodes: Onnx.INodeProto[] = [];
  readonly initializers: Onnx.ITensorProto[] = [];
  readonly inputs: Onnx.IValueInfoProto[] = [];
  readonly outputs: Onnx.IValueInfoProto[] = [];
  private values = 0;

  constructor(private readonly name: string) {}

  input(name: string, type: ElementType, shape: (number | string)[]): string {
    this.inputs.push(valueInfo(name, type, shape));
    return name;
  }

  output(name: string, value: string, type: ElementType, shape: (number | string)[]): void {
    this.nodes.push({ opType: 'Identity', input: [value], output: [name] });
    this.outputs.push(valueInfo(name, type, shape));
  }

  constant(data: TensorData, dims: number[], name: string = this.freshName()): string {
    const rawData = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.initializers.push({ name, dims, dataType: elementTypes[typeOf(data)], rawData });
    return name;
  }

  /** A shape or a list of axes. */
  integers(values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt), [values.length]);
  }

  op(opType: string, input: string[], attributes: Attributes = {}): string {
    return this.multiOp(opType, input, 1, attributes)[0];
  }

  multiOp(opType: string, input: string[], outputs: number, attributes: Attributes = {}): string[] {
    const output = Array.from({ length: outputs }, () => this.freshName());
    const list = Object.entries(attributes).map(([name, value]) => attribute(name, value));
    this.nodes.push({ opType, input, output, attribute: list });
    return output;
  }

  toModel(): Onnx.IModelProto {
    const { name, nodes: node, initializers: initializer, inputs: input, outputs: output } = this;
    return {
      irVersion: IR_VERSION,
      producerName: 'priorlens',
      opsetImport: [{ domain: '', version: OPSET }],
      graph: { name, node, initializer, input, output },
    };
  }

  private freshName(): string {
    return `${this.name}/${this.values++}`;
  }
}
