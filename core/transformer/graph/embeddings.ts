import { Float16Array } from '@petamoriken/float16';
import { InputError } from '../../errors.js';
import { GraphBuilder } from '../../onnx/graph.js';
import type { Onnx } from '../../onnx/proto.js';
import { Tensor } from '../../onnx/session.js';
import { constantOf } from './constants.js';
import { feedsFor, IDS } from './feeds.js';
import { DataType, descendants, dimsOf, extend, integerAttribute, type Graph, type Node } from './graph.js';
import { BATCH, SEQUENCE } from './probe.js';
import type { Values } from './stages.js';

/** Ids may be reshaped or converted on their way to the table. */
const KEEPS_IDS = /^(Identity|Cast|Reshape)$/;

/** A graph's table of word-piece embeddings. Its rows are read from the model's bytes, with no copy. */
export class Embeddings {
  readonly rows: number;
  readonly width: number;
  /** The node that reads the table. */
  readonly lookup: Node;
  readonly table: Onnx.ITensorProto;
  /** The node that gives the embeddings in float32, where the graph has one. */
  private readonly source?: Node;
  private readonly read: (index: number) => number;

  constructor(readonly graph: Graph) {
    const ids = descendants(graph.nodes, [IDS], ({ opType }) => KEEPS_IDS.test(opType));
    // Static quantisation converts the whole table before the lookup, and dynamic quantisation the rows after it.
    const dequantisers = graph.nodes.filter(({ opType }) => opType === 'DequantizeLinear');
    const stored = new Map(dequantisers.map(({ input, output }) => [output[0], input[0]]));
    const tableOf = ({ input }: Node): Onnx.ITensorProto | undefined =>
      input
        .map((name) => graph.weights.get(stored.get(name) ?? name))
        .find((weight) => weight?.dims?.length === 2);
    const lookup = graph.nodes.find((node) => node.input.some((name) => ids.has(name)) && tableOf(node));
    if (!lookup) throw new InputError(`The graph does not look ${IDS} up in a table of embeddings.`);

    this.table = tableOf(lookup)!;
    [this.rows, this.width] = dimsOf(this.table);
    this.lookup = lookup;
    const dequantiser = dequantisers.find(({ input }) =>
      [this.table.name, lookup.output[0]].includes(input[0]),
    );
    this.read = readerOf(this.table, (dequantiser && constantOf(graph, dequantiser.input[2])?.[0]) ?? 0);

    if (lookup.opType !== 'Gather') return;
    const [next, ...others] = graph.nodes.filter(({ input }) => input.includes(lookup.output[0]));
    const isWidened = next?.opType === 'Cast' && integerAttribute(next, 'to', 0) === DataType.FLOAT;
    if (this.table.dataType === DataType.FLOAT) this.source = lookup;
    else if (isWidened && others.length === 0) this.source = next;
  }

  /** The value that holds a text's embeddings in float32, if the graph has one. */
  get value(): string | undefined {
    return this.source?.output[0];
  }

  /** The graph with `value` as an input, so that sessions need no copy of the table. */
  detached(): Graph {
    const { graph, source, value, width } = this;
    if (!value) return graph;
    const builder = new GraphBuilder('embeddings');
    builder.input(value, 'float32', [BATCH, SEQUENCE, width]);
    return extend(
      graph,
      builder,
      graph.nodes.filter((node) => node !== source),
    );
  }

  /** The rows for some ids, end to end. Those of a quantised table are right up to a common factor. */
  vectors(ids: number[]): Float32Array {
    const { width, read } = this;
    const vectors = new Float32Array(ids.length * width);
    for (const [position, id] of ids.entries()) {
      for (let column = 0; column < width; column++)
        vectors[position * width + column] = read(id * width + column);
    }
    return vectors;
  }

  /**
   * The detached graph's inputs for sequences of one length.
   * @param vectors embeddings to use in place of the ids' own
   */
  feeds(batch: number[][], vectors = this.vectors(batch.flat())): Values {
    const feeds = feedsFor(this.graph.inputs, batch);
    if (this.value) feeds[this.value] = new Tensor(vectors, [batch.length, batch[0].length, this.width]);
    return feeds;
  }
}

function readerOf(
  { dataType, rawData, floatData }: Onnx.ITensorProto,
  zeroPoint: number,
): (index: number) => number {
  if (floatData?.length) return (index) => floatData[index];
  if (rawData?.length) {
    const view = new DataView(rawData.buffer, rawData.byteOffset, rawData.byteLength);
    if (dataType === DataType.FLOAT) return (index) => view.getFloat32(4 * index, true);
    if (dataType === DataType.FLOAT16) {
      const decoded = Float32Array.from(new Float16Array(Uint16Array.from(Array(2 ** 16).keys()).buffer));
      return (index) => decoded[view.getUint16(2 * index, true)];
    }
    if (dataType === DataType.UINT8) return (index) => view.getUint8(index) - zeroPoint;
    if (dataType === DataType.INT8) return (index) => view.getInt8(index) - zeroPoint;
  }
  throw new InputError('The word embeddings must be float32, float16 or 8-bit integers.');
}
