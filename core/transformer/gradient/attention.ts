import { attributeOf, integerAttribute } from '../graph/graph.js';
import { throughSoftmax } from './layers.js';
import { unsupported, type Rule, type Tape } from './tape.js';

/**
 * The gradients of the queries, keys and values, each [batch, head, token, width]. A fused operator keeps
 * its attention weights to itself, so they are computed again.
 */
function throughAttention(
  tape: Tape,
  gradient: string,
  [query, key, value]: string[],
  scale: number,
  mask?: string,
): string[] {
  const product = (left: string, right: string): string => tape.op('MatMul', [left, right]);
  const transposed = (matrices: string): string => tape.transposed(matrices, 4);

  let logits = tape.multiply(product(query, transposed(key)), scale);
  if (mask && tape.isBoolean(mask)) logits = tape.op('Where', [mask, logits, tape.scalar(-Infinity)]);
  else if (mask) logits = tape.add(logits, mask);
  const weights = tape.op('Softmax', [logits], { axis: 3 });
  const ofLogits = tape.multiply(
    throughSoftmax(tape, product(gradient, transposed(value)), weights, [3]),
    scale,
  );
  return [
    product(ofLogits, key),
    product(transposed(ofLogits), query),
    product(transposed(weights), gradient),
  ];
}

export const attentionRules: Record<string, Rule> = {
  // The three inputs get equal copies of these nodes, which the runtime merges.
  Attention: (tape, node, gradient, index) => {
    const [query, key, value, mask, ...past] = node.input;
    const [shape, keyShape] = [tape.shape(query), tape.shape(key)];
    const isPlain =
      !integerAttribute(node, 'is_causal', 0) && !attributeOf(node, 'softcap')?.f && !past.some(Boolean);
    if (!isPlain || index > 2 || shape.length !== 4 || shape[1] !== keyShape[1])
      unsupported(node, 'in this form');
    const scale = attributeOf(node, 'scale')?.f ?? Number(shape[3]) ** -0.5;
    return throughAttention(tape, gradient, [query, key, value], scale, mask)[index];
  },

  // Optimum's optimiser writes this one. It holds the three projections too, side by side in one matrix.
  'com.microsoft.Attention': (tape, node, gradient, index) => {
    const [x, weights, bias, padding, past, mask] = node.input;
    const heads = integerAttribute(node, 'num_heads', 1);
    const hidden = Number(tape.shape(node.output[0])[2]);
    const isPlain =
      !integerAttribute(node, 'unidirectional', 0) && !integerAttribute(node, 'do_rotary', 0) && !past;
    // Nothing is ever padded, so a mask with no more than a flag for each token hides nothing.
    const hidesTokens = padding && tape.shape(padding).length > 2;
    if (!isPlain || hidesTokens || index > 0 || tape.shape(weights)[1] !== 3 * hidden)
      unsupported(node, 'in this form');

    const swapped = (value: string): string => tape.op('Transpose', [value], { perm: [0, 2, 1, 3] });
    const byHead = (value: string): string =>
      swapped(tape.op('Reshape', [value, tape.integers([0, 0, -1, hidden / heads])]));
    const product = tape.op('MatMul', [x, weights]);
    const projected = byHead(bias ? tape.add(product, bias) : product);
    const parts = [0, 1, 2].map((part) =>
      tape.op('Slice', [
        projected,
        ...[part * heads, (part + 1) * heads, 1].map((bound) => tape.integers([bound])),
      ]),
    );
    const scale = attributeOf(node, 'scale')?.f || (hidden / heads) ** -0.5;
    const joined = tape.op('Concat', throughAttention(tape, byHead(gradient), parts, scale, mask), {
      axis: 1,
    });
    const flat = tape.op('Reshape', [swapped(joined), tape.integers([0, 0, -1])]);
    return tape.op('MatMul', [flat, tape.transposed(weights, 2)]);
  },
};
