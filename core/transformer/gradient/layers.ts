import { attributeOf, integerAttribute, type Node } from '../graph/graph.js';
import { unsupported, type Rule, type Tape } from './tape.js';

export function throughSoftmax(tape: Tape, gradient: string, y: string, axes: number[]): string {
  const weighted = tape.multiply(gradient, y);
  return tape.subtract(weighted, tape.multiply(y, tape.overAxes('ReduceSum', weighted, axes)));
}

/** The axes of the node's first input, from `first` to the last. */
function axesFrom(tape: Tape, node: Node, first: number): number[] {
  return [...tape.shape(node.input[0]).keys()].slice(first);
}

function throughLayerNorm(tape: Tape, node: Node, scaled: string, x: string, defaultEpsilon: number): string {
  const axes = axesFrom(tape, node, integerAttribute(node, 'axis', -1));
  const mean = (value: string): string => tape.overAxes('ReduceMean', value, axes);
  const centred = tape.subtract(x, mean(x));
  const variance = tape.add(
    mean(tape.multiply(centred, centred)),
    attributeOf(node, 'epsilon')?.f ?? defaultEpsilon,
  );
  const along = tape.multiply(centred, tape.op('Div', [mean(tape.multiply(scaled, centred)), variance]));
  return tape.op('Div', [
    tape.subtract(tape.subtract(scaled, mean(scaled)), along),
    tape.op('Sqrt', [variance]),
  ]);
}

export const layerRules: Record<string, Rule> = {
  MatMul: (tape, node, gradient, index) => {
    const ranks = node.input.map((value) => tape.shape(value).length);
    if (ranks.includes(1)) unsupported(node, 'with a vector');
    const other = tape.transposed(node.input[1 - index], ranks[1 - index]);
    return tape.unbroadcast(
      node,
      tape.op('MatMul', index === 0 ? [gradient, other] : [other, gradient]),
      index,
      2,
    );
  },
  Gemm: (tape, node, gradient, index) => {
    if (index > 0 || integerAttribute(node, 'transA', 0)) unsupported(node, 'in this form');
    const transB = 1 - integerAttribute(node, 'transB', 0);
    const alpha = { float: attributeOf(node, 'alpha')?.f ?? 1 };
    return tape.op('Gemm', [gradient, node.input[1]], { transB, alpha });
  },
  Softmax: (tape, node, gradient) => {
    // Before opset 13, it ran over every axis from `axis` on.
    const axes =
      tape.opset < 13
        ? axesFrom(tape, node, integerAttribute(node, 'axis', 1))
        : [integerAttribute(node, 'axis', -1)];
    return throughSoftmax(tape, gradient, node.output[0], axes);
  },
  LayerNormalization: (tape, node, gradient, index) => {
    if (index > 0) unsupported(node, 'for its scale or bias');
    const [x, scale] = node.input;
    return throughLayerNorm(tape, node, tape.multiply(gradient, scale), x, 1e-5);
  },
  'com.microsoft.SkipLayerNormalization': (tape, node, gradient, index) => {
    if (index > 1) unsupported(node, 'for its scale or bias');
    const [x, skip, scale, , bias] = node.input;
    const sum = bias ? tape.add(tape.add(x, skip), bias) : tape.add(x, skip);
    return tape.unbroadcast(
      node,
      throughLayerNorm(tape, node, tape.multiply(gradient, scale), sum, 1e-12),
      index,
    );
  },
};
