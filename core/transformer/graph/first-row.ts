import { GraphBuilder } from '../../onnx/graph.js';
import { constantOf } from './constants.js';
import {
  attributeOf,
  extend,
  integerAttribute,
  valuesRead,
  type Graph,
  type Node,
  type Shapes,
} from './graph.js';
import { SEQUENCE } from './probe.js';

const TOKEN_AXIS = 1;
const PER_ELEMENT = /^(Add|Sub|Mul|Div|Pow|Sqrt|Erf|Tanh|Sigmoid|Relu|Cast|Identity|(Bias|Fast)?Gelu)$/;

/**
 * A classifier reads only the first token's row of its last layer. Whatever works on each token alone and
 * feeds nothing else is given only that row, which spares three quarters of that layer in both directions.
 */
export function keepFirstRow(graph: Graph, shapes: Shapes): Graph {
  const hasRows = (name: string): boolean =>
    shapes[name]?.length === 3 && shapes[name][TOKEN_AXIS] === SEQUENCE;
  const isFixed = (name: string): boolean => shapes[name].every((size) => typeof size === 'number');
  const isLastAxis = (axis: number): boolean => axis === -1 || axis === 2;

  function takesFirstRow(node: Node): boolean {
    if (node.opType !== 'Gather' || integerAttribute(node, 'axis', 0) !== TOKEN_AXIS) return false;
    return hasRows(node.input[0]) && constantOf(graph, node.input[1])?.join() === '0';
  }

  function worksByRow(node: Node): boolean {
    const { opType, input, output } = node;
    if (!hasRows(output[0]) || !valuesRead(node).every((name) => hasRows(name) || isFixed(name)))
      return false;
    if (opType === 'MatMul') return isFixed(input[1]);
    if (opType.endsWith('LayerNormalization')) return isLastAxis(integerAttribute(node, 'axis', -1));
    if (opType !== 'ReduceMean') return PER_ELEMENT.test(opType);
    const axes = attributeOf(node, 'axes')?.ints?.map(Number) ?? constantOf(graph, input[1]);
    return axes?.every(isLastAxis) ?? false;
  }

  const narrowed = new Set<Node>();
  const neededWhole = new Set<string>();
  for (const node of graph.nodes.toReversed()) {
    if (worksByRow(node) && !node.output.some((name) => neededWhole.has(name))) narrowed.add(node);
    else if (!takesFirstRow(node)) for (const name of valuesRead(node)) neededWhole.add(name);
  }

  const builder = new GraphBuilder('first-row');
  const rows = new Map([...narrowed].flatMap(({ output }) => output.map((name) => [name, name])));
  function firstRowOf(name: string): string {
    if (!hasRows(name)) return name;
    const bounds = (): string[] => [0, 1, TOKEN_AXIS].map((value) => builder.integers([value]));
    if (!rows.has(name)) rows.set(name, builder.op('Slice', [name, ...bounds()]));
    return rows.get(name)!;
  }
  for (const node of graph.nodes)
    builder.nodes.push(narrowed.has(node) ? { ...node, input: node.input.map(firstRowOf) } : node);
  return extend(graph, builder, builder.nodes);
}
