import { attributeOf, DataType, integerAttribute } from '../graph/graph.js';
import { unsupported, type Rule, type Tape } from './tape.js';

/** The rule for `y = f(x)`, from the nodes that compute `f'(x)`. */
function slope(derivative: (tape: Tape, x: string, y: string) => string): Rule {
  return (tape, { input, output }, gradient) =>
    tape.multiply(gradient, derivative(tape, input[0], output[0]));
}

function broadcasting(rule: Rule): Rule {
  return (tape, node, gradient, index) => tape.unbroadcast(node, rule(tape, node, gradient, index), index);
}

/** `scale * exp(-rate * x²)` */
function bell(tape: Tape, x: string, rate: number, scale: number): string {
  return tape.multiply(tape.op('Exp', [tape.multiply(x, x, -rate)]), scale);
}

function geluSlope(tape: Tape, x: string): string {
  const cumulative = tape.add(tape.multiply(tape.op('Erf', [tape.multiply(x, Math.SQRT1_2)]), 0.5), 0.5);
  return tape.add(cumulative, tape.multiply(x, bell(tape, x, 0.5, 1 / Math.sqrt(2 * Math.PI))));
}

/** The tanh form of GELU is `x * sigmoid(x * (linear + cubic * x²))`. */
function tanhGeluSlope(tape: Tape, x: string): string {
  const linear = 2 * Math.sqrt(2 / Math.PI);
  const cubic = 0.044715 * linear;
  const square = tape.multiply(x, x);
  const gate = tape.op('Sigmoid', [tape.multiply(x, tape.add(tape.multiply(square, cubic), linear))]);
  const innerSlope = tape.add(tape.multiply(square, 3 * cubic), linear);
  return tape.add(gate, tape.multiply(x, gate, tape.subtract(1, gate), innerSlope));
}

/** ONNX Runtime's own GELU operators may first add a bias. */
function biased(derivative: (tape: Tape, x: string) => string): Rule {
  return broadcasting((tape, { input: [x, bias] }, gradient) =>
    tape.multiply(gradient, derivative(tape, bias ? tape.add(x, bias) : x)),
  );
}

const unchanged: Rule = (_tape, _node, gradient) => gradient;

export const elementwiseRules: Record<string, Rule> = {
  Identity: unchanged,
  Dropout: unchanged,
  Cast: (_tape, node, gradient) =>
    integerAttribute(node, 'to', 0) === DataType.FLOAT
      ? gradient
      : unsupported(node, 'to a type other than float32'),

  Add: broadcasting(unchanged),
  Expand: broadcasting(unchanged),
  Sub: broadcasting((tape, _node, gradient, index) => (index === 0 ? gradient : tape.op('Neg', [gradient]))),
  Mul: broadcasting((tape, { input }, gradient, index) => tape.multiply(gradient, input[1 - index])),
  Div: broadcasting((tape, { input, output }, gradient, index) => {
    const quotient = tape.op('Div', [gradient, input[1]]);
    return index === 0 ? quotient : tape.multiply(quotient, output[0], -1);
  }),
  Pow: broadcasting((tape, node, gradient) => {
    const [power, ...others] = tape.constantInput(node, 1);
    if (others.length > 0) unsupported(node, 'with several exponents');
    const lowered = power === 2 ? node.input[0] : tape.op('Pow', [node.input[0], tape.scalar(power - 1)]);
    return tape.multiply(gradient, lowered, power);
  }),
  Where: broadcasting((tape, { input: [condition] }, gradient, index) =>
    tape.op(
      'Where',
      index === 1 ? [condition, gradient, tape.scalar(0)] : [condition, tape.scalar(0), gradient],
    ),
  ),

  Neg: (tape, _node, gradient) => tape.op('Neg', [gradient]),
  Sqrt: slope((tape, _x, y) => tape.op('Div', [tape.scalar(0.5), y])),
  Relu: slope((tape, _x, y) => tape.op('Sign', [y])),
  Tanh: slope((tape, _x, y) => tape.subtract(1, tape.multiply(y, y))),
  Sigmoid: slope((tape, _x, y) => tape.multiply(y, tape.subtract(1, y))),
  Erf: slope((tape, x) => bell(tape, x, 1, 2 / Math.sqrt(Math.PI))),
  Gelu: (tape, node, gradient, index) => {
    const approximate = Buffer.from(attributeOf(node, 'approximate')?.s ?? []).toString();
    return slope(approximate === 'tanh' ? tanhGeluSlope : geluSlope)(tape, node, gradient, index);
  },
  'com.microsoft.Gelu': slope(geluSlope),
  'com.microsoft.BiasGelu': biased(geluSlope),
  'com.microsoft.FastGelu': biased(tanhGeluSlope),
};
