import { descendants, extend, operatorOf, prune, type Graph, type Node } from '../graph/graph.js';
import type { Probe } from '../graph/probe.js';
import { attentionRules } from './attention.js';
import { elementwiseRules } from './elementwise.js';
import { layerRules } from './layers.js';
import { layoutRules } from './layout.js';
import { NoGradient, Tape, unsupported } from './tape.js';

export const rules = new Map(
  Object.entries({ ...elementwiseRules, ...layoutRules, ...layerRules, ...attentionRules }),
);

/** Their results stay the same when their inputs change a little. */
const FLAT = /^(Shape|Size|IsNaN|IsInf|Equal|(Less|Greater)(OrEqual)?)$/;

export interface Derivative {
  of: string;
  /** An input of the graph. */
  by: string;
  /** Adds the nodes that compute the gradient of `of`, from which the backward pass starts. */
  seed: (tape: Tape) => string;
}

/**
 * Reverse-mode differentiation: the forward graph, followed by standard operators that carry a gradient
 * back to one input. No weight gets a gradient. Throws `NoGradient` at an operator without a rule.
 */
export function differentiate(
  graph: Graph,
  probe: Probe,
  { of, by, seed }: Derivative,
): { graph: Graph; gradient: string } {
  const { active, path } = pathOf(graph, of, by);
  const tape = new Tape(graph, probe);
  tape.gradients.set(of, seed(tape));
  for (const node of path.toReversed()) {
    if (node.output.some((name) => tape.gradients.has(name))) carryBack(tape, node, active);
  }

  const gradient = tape.gradients.get(by);
  if (!gradient) throw new NoGradient('the scores do not depend on the word embeddings.');
  const shapesOf = (values: string[]): Node[] => values.flatMap((value) => tape.shapeNodes.get(value) ?? []);
  const forward = graph.nodes.flatMap((node) => [node, ...shapesOf(node.output)]);
  const given = [...graph.inputs.map(({ name }) => name!), ...graph.weights.keys()];
  return { graph: extend(graph, tape, [...shapesOf(given), ...forward, ...tape.nodes]), gradient };
}

/** The values that change with `by`, and the nodes that lead from it to `of`. Throws unless each has a rule. */
export function pathOf(graph: Graph, of: string, by: string): { active: Set<string>; path: Node[] } {
  const active = descendants(graph.nodes, [by], ({ opType }) => !FLAT.test(opType));
  const path = prune(graph, [of]).nodes.filter(({ output }) => output.some((name) => active.has(name)));
  const missing = new Set(path.map(operatorOf).filter((operator) => !rules.has(operator)));
  if (missing.size > 0)
    throw new NoGradient(`its graph holds operators with no gradient: ${[...missing].join(', ')}.`);
  return { active, path };
}

function carryBack(tape: Tape, node: Node, active: Set<string>): void {
  const rule = rules.get(operatorOf(node))!;
  if (node.opType !== 'Split' && node.output.slice(1).some((name) => tape.gradients.has(name))) {
    unsupported(node, 'for its optional outputs');
  }
  for (const [index, value] of node.input.entries()) {
    if (!active.has(value)) continue;
    const part = rule(tape, node, tape.gradients.get(node.output[0])!, index);
    const earlier = tape.gradients.get(value);
    tape.gradients.set(value, earlier ? tape.add(earlier, part) : part);
  }
}
