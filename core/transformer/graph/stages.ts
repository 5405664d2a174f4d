import type { InferenceSession } from 'onnxruntime-node';
import { sum } from '../../collections.js';
import type { Runtime } from '../../contracts.js';
import type { Onnx } from '../../onnx/proto.js';
import { createSession, type Session, type Tensor } from '../../onnx/session.js';
import {
  DataType,
  descendants,
  dimsOf,
  prune,
  sizeOf,
  toModel,
  valuesRead,
  type Graph,
  type Node,
} from './graph.js';

export type Values = Record<string, Tensor>;

/** About one layer of BERT-base. */
const WEIGHTS_PER_STAGE = 7_000_000;

interface Stage {
  session: Session;
  /** The values that later stages or the caller still need. */
  live: string[];
}

/**
 * A graph run as a chain of sessions. A run blocks its thread, and one pass over a long text takes
 * seconds; between stages, other requests get their turn. A GPU gets the graph whole.
 */
export class StagedGraph {
  private constructor(private readonly stages: Stage[]) {}

  static async open(
    whole: Graph,
    outputs: string[],
    runtime: Runtime,
    weightsPerStage = runtime.device === 'cpu' ? WEIGHTS_PER_STAGE : Infinity,
  ): Promise<StagedGraph> {
    const graph = prune(whole, outputs);
    const inputs = [...graph.inputs];
    const variable = descendants(
      graph.nodes,
      inputs.map(({ name }) => name!),
    );
    const isVariable = (node: Node): boolean => node.output.some((name) => variable.has(name));
    // Every stage may compute constants for itself, so that the runtime folds them.
    const constants = graph.nodes.filter((node) => !isVariable(node));
    const groups = split(graph.nodes.filter(isVariable), { ...graph, nodes: constants }, weightsPerStage);

    const staged = new StagedGraph([]);
    try {
      for (const [index, nodes] of groups.entries()) {
        const needed = new Set([
          ...outputs,
          ...groups
            .slice(index + 1)
            .flat()
            .flatMap(valuesRead),
        ]);
        const made = nodes.flatMap(({ output }) => output.filter((name) => needed.has(name)));
        const model = toModel(
          { ...graph, inputs, nodes: [...constants, ...nodes] },
          made.map((name) => ({ name })),
        );
        // Each session's arena would keep the most memory that it ever used.
        const session = await createSession(model, runtime, { enableCpuMemArena: false });
        inputs.push(...session.outputMetadata.map(valueInfo));
        staged.stages.push({
          session,
          live: inputs.map(({ name }) => name!).filter((name) => needed.has(name)),
        });
      }
    } catch (error) {
      await staged.release();
      throw error;
    }
    return staged;
  }

  async run(feeds: Values, signal?: AbortSignal): Promise<Values> {
    let values = feeds;
    for (const { session, live } of this.stages) {
      signal?.throwIfAborted();
      values = pick({ ...values, ...(await session.run(pick(values, session.inputNames))) }, live);
    }
    return values;
  }

  async release(): Promise<void> {
    await Promise.all(this.stages.map(({ session }) => session.release()));
  }
}

/** Cuts before a node that would add a matrix to a full stage. */
function split(nodes: Node[], constants: Graph, weightsPerStage: number): Node[][] {
  const groups: Node[][] = [[]];
  let total = 0;
  for (const node of nodes) {
    const read = [...prune(constants, valuesRead(node)).weights.values()].map(dimsOf);
    const weights = sum(read.filter((dims) => dims.length > 1).map(sizeOf));
    if (weights > 0 && total >= weightsPerStage) {
      groups.push([]);
      total = 0;
    }
    groups.at(-1)!.push(node);
    total += weights;
  }
  return groups;
}

function valueInfo(metadata: InferenceSession.ValueMetadata): Onnx.IValueInfoProto {
  if (!metadata.isTensor) throw new Error(`The value "${metadata.name}" is not a tensor.`);
  const { name, type, shape } = metadata;
  const typeName = type.replace('float32', 'float').replace('float64', 'double').toUpperCase();
  const dim = shape.map((size) => (typeof size === 'number' ? { dimValue: size } : {}));
  // The runtime reports a scalar and a value of unknown rank alike, so neither gets a shape.
  const tensorType = {
    elemType: DataType[typeName as keyof typeof DataType],
    shape: dim.length ? { dim } : null,
  };
  return { name, type: { tensorType } };
}

function pick(values: Values, names: readonly string[]): Values {
  return Object.fromEntries(names.map((name) => [name, values[name]]));
}
