import { GraphBuilder } from '../../onnx/graph.js';
import { attributeOf, opsetOf, type Graph, type Node, type Shape } from '../graph/graph.js';
import { constantOf } from '../graph/constants.js';
import type { Probe } from '../graph/probe.js';

/** A graph holds something that has no gradient here. The message says what. */
export class NoGradient extends Error {}

/**
 * The gradient of one operator. Given the gradient of the node's first output, it adds the nodes that
 * compute the gradient of input `index`, and returns that value. A gradient has the shape of its value.
 */
export type Rule = (tape: Tape, node: Node, gradient: string, index: number) => string;

/** The opset from which each operator takes its axes as an input, and no longer as an attribute. */
const AXES_AS_INPUT = { ReduceSum: 13, Squeeze: 13, Unsqueeze: 13, ReduceMean: 18 };

/** Collects the backward nodes, in the opset of the forward graph. */
export class Tape extends GraphBuilder {
  readonly opset: number;
  /** The `Shape` nodes that the backward nodes read, by forward value. */
  readonly shapeNodes = new Map<string, Node>();
  /** The gradient of each forward value, once all that read it are done. */
  readonly gradients = new Map<string, string>();

  constructor(
    readonly graph: Graph,
    private readonly probe: Probe,
  ) {
    super('gradient');
    this.opset = opsetOf(graph);
  }

  shape(value: string): Shape {
    return this.probe.shapes[value];
  }

  isBoolean(value: string): boolean {
    return this.probe.types[value] === 'bool';
  }

  /** A forward value's shape at run time. It is taken where the value is made, so the value can be freed. */
  shapeValue(value: string): string {
    const name = `gradient/shape/${value}`;
    this.shapeNodes.set(value, { opType: 'Shape', input: [value], output: [name] });
    return name;
  }

  scalar(value: number): string {
    return this.constant(Float32Array.of(value), []);
  }

  add(left: string, right: string | number): string {
    return this.op('Add', [left, this.operand(right)]);
  }

  subtract(left: string | number, right: string): string {
    return this.op('Sub', [this.operand(left), right]);
  }

  multiply(first: string, ...factors: (string | number)[]): string {
    return factors.reduce<string>(
      (product, factor) => this.op('Mul', [product, this.operand(factor)]),
      first,
    );
  }

  /** Reductions keep their axes, with size 1. */
  overAxes(opType: keyof typeof AXES_AS_INPUT, value: string, axes: number[]): string {
    if (this.opset < AXES_AS_INPUT[opType]) return this.op(opType, [value], { axes });
    return this.op(opType, [value, this.integers(axes)]);
  }

  /** The axes that a forward reduction ran over, counted from 0. */
  reducedAxes(node: Node): number[] {
    const rank = this.shape(node.input[0]).length;
    const listed = node.input[1] ? this.constantInput(node, 1) : attributeOf(node, 'axes')?.ints?.map(Number);
    return listed?.length ? listed.map((axis) => (axis + rank) % rank) : [...Array(rank).keys()];
  }

  constantInput(node: Node, index: number): number[] {
    return constantOf(this.graph, node.input[index]) ?? unsupported(node, 'with a computed setting');
  }

  /** Swaps the last two axes. */
  transposed(value: string, rank: number): string {
    const perm = [...Array(rank - 2).keys(), rank - 1, rank - 2];
    return this.op('Transpose', [value], { perm });
  }

  /** Sums a gradient over the axes along which input `index` was broadcast to the node's output. */
  unbroadcast(node: Node, gradient: string, index: number, ownAxes = 0): string {
    const [from, to] = [this.shape(node.output[0]), this.shape(node.input[index])];
    const added = from.length - to.length;
    const axes = [...from.keys()].filter(
      (axis) => axis < added || (axis < from.length - ownAxes && to[axis - added] === 1 && from[axis] !== 1),
    );
    const summed = axes.length > 0 ? this.overAxes('ReduceSum', gradient, axes) : gradient;
    return added > 0 ? this.overAxes('Squeeze', summed, axes.slice(0, added)) : summed;
  }

  private operand(value: string | number): string {
    return typeof value === 'number' ? this.scalar(value) : value;
  }
}

export function unsupported(node: Node, form: string): never {
  throw new NoGradient(`the operator ${node.opType} has no gradient ${form}.`);
}
