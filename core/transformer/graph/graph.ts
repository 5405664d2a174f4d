import type { GraphBuilder } from '../../onnx/graph.js';
import { onnx, type Onnx } from '../../onnx/proto.js';

export const { DataType } = onnx.TensorProto;

export interface Node extends Onnx.INodeProto {
  opType: string;
  input: string[];
  output: string[];
}

/** An ONNX graph while it is being edited. Edits make a new graph that shares the weights. */
export interface Graph {
  /** The model's fields other than its graph. */
  header: Onnx.IModelProto;
  inputs: Onnx.IValueInfoProto[];
  /** In an order that can run. */
  nodes: Node[];
  weights: Map<string, Onnx.ITensorProto>;
}

/** The shape of each value. A string stands for a size that depends on the input. */
export type Shape = (number | string)[];
export type Shapes = Record<string, Shape>;

/** Before this, every weight also had to be listed as an input. */
const MIN_IR_VERSION = 4;

export function fromModel({ graph, irVersion, opsetImport, functions }: Onnx.IModelProto): Graph {
  const weights = new Map(graph?.initializer?.map((tensor) => [tensor.name!, tensor]));
  return {
    header: { irVersion: Math.max(Number(irVersion), MIN_IR_VERSION), opsetImport, functions },
    inputs: graph?.input?.filter(({ name }) => !weights.has(name!)) ?? [],
    nodes: (graph?.node ?? []) as Node[],
    weights,
  };
}

/** A model of just the nodes, weights and inputs that `outputs` need. */
export function toModel(graph: Graph, outputs: Onnx.IValueInfoProto[]): Onnx.IModelProto {
  const names = outputs.map(({ name }) => name!);
  const { header, inputs, nodes, weights } = prune(graph, names);
  const initializer = [...weights.values()];
  return {
    ...header,
    graph: { name: 'transformer', node: nodes, initializer, input: inputs, output: outputs },
  };
}

export function prune(graph: Graph, outputs: string[]): Graph {
  const needed = new Set(outputs);
  const nodes = graph.nodes.toReversed().filter((node) => {
    if (!node.output.some((name) => needed.has(name))) return false;
    for (const name of valuesRead(node)) needed.add(name);
    return true;
  });
  return {
    header: graph.header,
    inputs: graph.inputs.filter(({ name }) => needed.has(name!)),
    nodes: nodes.reverse(),
    weights: new Map([...graph.weights].filter(([name]) => needed.has(name))),
  };
}

/** The graph with a builder's inputs and constants, and `nodes` in place of its own. */
export function extend(graph: Graph, builder: GraphBuilder, nodes: Onnx.INodeProto[]): Graph {
  return {
    header: graph.header,
    inputs: [...graph.inputs, ...builder.inputs],
    nodes: nodes as Node[],
    weights: new Map([
      ...graph.weights,
      ...builder.initializers.map((tensor) => [tensor.name!, tensor] as const),
    ]),
  };
}

/** A node's inputs, and what its branches read from outside themselves. */
export function valuesRead(node: Node): string[] {
  const inner = node.attribute?.flatMap(({ g }) => (g?.node ?? []) as Node[]) ?? [];
  return [...node.input.filter(Boolean), ...inner.flatMap(valuesRead)];
}

/** `sources`, and every value computed from them by nodes that `passes` lets through. */
export function descendants(
  nodes: Node[],
  sources: string[],
  passes: (node: Node) => boolean = () => true,
): Set<string> {
  const reached = new Set(sources);
  for (const node of nodes) {
    if (!passes(node) || !valuesRead(node).some((name) => reached.has(name))) continue;
    for (const name of node.output) if (name) reached.add(name);
  }
  return reached;
}

/** The operator's name, with its domain unless that is the standard one. */
export function operatorOf({ domain, opType }: Node): string {
  return domain && domain !== 'ai.onnx' ? `${domain}.${opType}` : opType;
}

export function opsetOf({ header }: Graph): number {
  return Number(header.opsetImport?.find(({ domain }) => !domain || domain === 'ai.onnx')?.version);
}

export function attributeOf(node: Node, name: string): Onnx.IAttributeProto | undefined {
  return node.attribute?.find((attribute) => attribute.name === name);
}

export function integerAttribute(node: Node, name: string, fallback: number): number {
  return Number(attributeOf(node, name)?.i ?? fallback);
}

export function dimsOf(tensor: Onnx.ITensorProto): number[] {
  return tensor.dims?.map(Number) ?? [];
}

export function sizeOf(dims: number[]): number {
  return dims.reduce((product, size) => product * size, 1);
}
