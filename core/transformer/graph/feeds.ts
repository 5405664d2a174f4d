import { InputError } from '../../errors.js';
import { Tensor } from '../../onnx/session.js';
import { DataType, type Graph } from './graph.js';
import type { Values } from './stages.js';

export const IDS = 'input_ids';

/** Sequences are only ever batched with others of their length, so nothing is padded or masked. */
const fillers = new Map<string, (id: number) => number>([
  [IDS, (id) => id],
  ['attention_mask', () => 1],
  ['token_type_ids', () => 0],
]);

export function checkInputs({ inputs }: Graph): void {
  const names = inputs.map(({ name }) => name!);
  if (names.includes(IDS) && names.every((name) => fillers.has(name))) return;
  throw new InputError(
    `The graph's inputs are ${names.join(', ') || 'missing'}. It must take ${IDS}, and may take attention_mask and token_type_ids.`,
  );
}

/** The graph's integer inputs for sequences of one length. */
export function feedsFor(inputs: Graph['inputs'], sequences: number[][]): Values {
  const dims = [sequences.length, sequences[0].length];
  const ids = sequences.flat();
  return Object.fromEntries(
    inputs.map(({ name, type }) => {
      const values = ids.map(fillers.get(name!)!);
      const narrow = type?.tensorType?.elemType === DataType.INT32;
      return [name, new Tensor(narrow ? Int32Array.from(values) : BigInt64Array.from(values, BigInt), dims)];
    }),
  );
}
