import { createHash } from 'node:crypto';
import { z } from 'zod';
import { InputError, messageOf } from './errors.js';
import { manifestSchema, type Manifest } from './manifest.js';
import { onnx, type Onnx } from './onnx/proto.js';

export const FORMAT_VERSION = 1;
const PREFIX = 'priorlens.';

/** An ONNX model with Priorlens metadata: JSON sections under the keys `priorlens.<name>`. */
export interface ModelFile {
  /** The start of the SHA-256 of the file's bytes. */
  version: string;
  manifest: Manifest;
  proto: Onnx.ModelProto;
  /** Reads and checks a section. A missing one is `undefined`, which the schema may allow. */
  section<T>(name: string, schema: z.ZodType<T>): T;
}

export function encodeModelFile(
  model: Onnx.IModelProto,
  manifest: Manifest,
  sections: Record<string, unknown>,
): Uint8Array {
  const metadataProps = Object.entries({ format: FORMAT_VERSION, manifest, ...sections })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ({ key: PREFIX + name, value: JSON.stringify(value) }));
  return onnx.ModelProto.encode({ ...model, metadataProps }).finish();
}

export function decodeModelFile(bytes: Uint8Array): ModelFile {
  const proto = decodeProto(bytes);
  const metadata = new Map(proto.metadataProps.map(({ key, value }) => [key, value]));

  function section<T>(name: string, schema: z.ZodType<T>): T {
    const json = metadata.get(PREFIX + name);
    try {
      return schema.parse(json ? JSON.parse(json) : undefined);
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      throw new InputError(`The model file's "${name}" metadata is damaged: ${cause.slice(0, 300)}`);
    }
  }

  if (!proto.graph || !metadata.has(`${PREFIX}format`)) {
    throw new InputError(
      'This is not a Priorlens model file. Make one with "priorlens train" or "priorlens pack".',
    );
  }
  const format = section('format', z.int().positive());
  if (format > FORMAT_VERSION) {
    throw new InputError(
      `The model file has format ${format}, and this release reads up to ${FORMAT_VERSION}. Upgrade Priorlens.`,
    );
  }
  if (hasExternalData(proto)) {
    throw new InputError('The model file points at other files. A model must hold all of its weights.');
  }
  const version = createHash('sha256').update(bytes).digest('hex').slice(0, 16);
  return { version, manifest: section('manifest', manifestSchema), proto, section };
}

function decodeProto(bytes: Uint8Array): Onnx.ModelProto {
  try {
    return onnx.ModelProto.decode(bytes);
  } catch (error) {
    throw new InputError(`The model file is truncated, or is not an ONNX file (${messageOf(error)}).`);
  }
}

/** Tensors also sit in attributes, subgraphs and functions, so every message is searched. */
function hasExternalData(message: unknown): boolean {
  if (message instanceof onnx.TensorProto) {
    return message.dataLocation === onnx.TensorProto.DataLocation.EXTERNAL || message.externalData.length > 0;
  }
  if (typeof message !== 'object' || message === null || ArrayBuffer.isView(message)) return false;
  return Object.values(message).some(hasExternalData);
}
