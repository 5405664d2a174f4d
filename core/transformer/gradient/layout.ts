import { attributeOf, DataType, integerAttribute, sizeOf, type Node } from '../graph/graph.js';
import { unsupported, type Rule, type Tape } from './tape.js';

const reshaped: Rule = (tape, { input }, gradient) =>
  tape.op('Reshape', [gradient, tape.shapeValue(input[0])]);

/**
 * For operators that select elements, each at most once. The same selection from a tensor of positions
 * tells where each element came from.
 */
const selected: Rule = (tape, node, gradient) => {
  const shape = tape.shapeValue(node.input[0]);
  const integer = (value: bigint): string => tape.constant(BigInt64Array.of(value), []);
  const flat = (value: string): string => tape.op('Reshape', [value, tape.integers([-1])]);

  const size = tape.op('ReduceProd', [shape], { keepdims: 0 });
  const positions = tape.op('Reshape', [tape.op('Range', [integer(0n), size, integer(1n)]), shape]);
  const sources = tape.op(node.opType, [positions, ...node.input.slice(1)]);
  tape.nodes.at(-1)!.attribute = node.attribute;
  const zeros = tape.op('ConstantOfShape', [flat(size)]);
  return tape.op('Reshape', [tape.op('ScatterElements', [zeros, flat(sources), flat(gradient)]), shape]);
};

/** A forward value's size along one axis, as a list of one. */
function sizeAlong(tape: Tape, value: string, axis: number): string {
  return tape.op('Gather', [tape.shapeValue(value), tape.integers([axis])]);
}

/** Gives each element of a reduction's input the gradient of the element that it went into. */
function spread(tape: Tape, node: Node, gradient: string): string {
  const shape = tape.shapeValue(node.input[0]);
  const axes = tape.reducedAxes(node);
  const kept = integerAttribute(node, 'keepdims', 1) ? gradient : tape.overAxes('Unsqueeze', gradient, axes);
  return tape.op('Expand', [kept, shape]);
}

export const layoutRules: Record<string, Rule> = {
  Reshape: reshaped,
  Flatten: reshaped,
  Squeeze: reshaped,
  Unsqueeze: reshaped,
  Transpose: (tape, node, gradient) => {
    const order = attributeOf(node, 'perm')?.ints?.map(Number);
    return tape.op('Transpose', [gradient], order && { perm: order.map((_, axis) => order.indexOf(axis)) });
  },

  Slice: selected,
  Gather: (tape, node, gradient, index) =>
    sizeOf(tape.shape(node.input[1]).map(Number)) === 1
      ? selected(tape, node, gradient, index)
      : unsupported(node, 'with several indices'),
  Concat: (tape, node, gradient, index) => {
    const axis = integerAttribute(node, 'axis', 0);
    const sizes = node.input.slice(0, index + 1).map((value) => sizeAlong(tape, value, axis));
    const start = sizes.slice(0, -1).reduce((sum, size) => tape.add(sum, size), tape.integers([0]));
    return tape.op('Slice', [gradient, start, tape.add(start, sizes[index]), tape.integers([axis])]);
  },
  Split: (tape, node) => {
    const parts = node.output.map(
      (value) => tape.gradients.get(value) ?? tape.op('ConstantOfShape', [tape.shapeValue(value)]),
    );
    return tape.op('Concat', parts, { axis: integerAttribute(node, 'axis', 0) });
  },

  ReduceSum: spread,
  ReduceMean: (tape, node, gradient) => {
    const sizes = tape.op('Gather', [tape.shapeValue(node.input[0]), tape.integers(tape.reducedAxes(node))]);
    const count = tape.op('Cast', [tape.op('ReduceProd', [sizes], { keepdims: 0 })], { to: DataType.FLOAT });
    return spread(tape, node, tape.op('Div', [gradient, count]));
  },
};
