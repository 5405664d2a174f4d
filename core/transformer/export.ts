import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join, normalize, sep } from 'node:path';
import { z } from 'zod';
import { InputError, LimitError, messageOf } from '../errors.js';
import { onnx, type Onnx } from '../onnx/proto.js';
import { checkInputs } from './graph/feeds.js';
import { fromModel, type Graph } from './graph/graph.js';

const GRAPH_FILES = ['model.onnx', 'onnx/model.onnx'];
/** One ONNX file cannot pass 2 GiB, and the tokenizer needs room too. */
const MAX_BYTES = 2_000_000_000;

const configSchema = z.object({
  id2label: z.record(z.string(), z.coerce.string()).nullish(),
  problem_type: z.string().nullish(),
  pad_token_id: z.int().nullish(),
  max_position_embeddings: z.int().nullish(),
  model_type: z.string().nullish(),
});

const tokenizerConfigSchema = z.object({
  model_max_length: z.number().nullish(),
  pad_token: z
    .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
    .nullish(),
});

export type Config = z.infer<typeof configSchema> & z.infer<typeof tokenizerConfigSchema>;

/** A Hugging Face model, as the usual tools export it to ONNX. */
export interface Export {
  /** The ONNX file. */
  path: string;
  graph: Graph;
  outputs: string[];
  /** The contents of `tokenizer.json`. */
  tokenizer: object;
}

/** @param graphFile the ONNX file inside `dir`, where it is not one of the usual two */
export async function readExport(dir: string, graphFile?: string): Promise<Export> {
  const path = locate(dir, graphFile ? [graphFile] : GRAPH_FILES, 'Export the model to ONNX first.');
  const advice = 'AutoTokenizer.from_pretrained(NAME).save_pretrained(DIR) writes it.';
  const tokenizer = await readJson(locate(dir, ['tokenizer.json'], advice), z.looseObject({}));

  const model = decode(await readWithinLimit(path), path);
  await inlineWeights(model, dirname(path));
  const graph = fromModel(model);
  checkInputs(graph);
  return { path, graph, outputs: model.graph!.output!.map(({ name }) => name!), tokenizer };
}

/** `config.json`, with what `tokenizer_config.json` adds to it. */
export async function readConfig(dir: string): Promise<Config> {
  const config = await readJson(locate(dir, ['config.json'], 'It names the labels.'), configSchema);
  const path = join(dir, 'tokenizer_config.json');
  return existsSync(path) ? { ...config, ...(await readJson(path, tokenizerConfigSchema)) } : config;
}

function locate(dir: string, names: string[], advice: string): string {
  if (!existsSync(join(dir, sep))) throw new InputError(`${dir} is not a folder.`);
  const path = names.map((name) => join(dir, name)).find(existsSync);
  if (!path) throw new InputError(`${dir} has no ${names.join(' or ')}. ${advice}`);
  return path;
}

async function readJson<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  const text = new TextDecoder().decode(await readFile(path));
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new InputError(`${path} cannot be read: ${cause}`);
  }
}

async function readWithinLimit(path: string, bytesSoFar = 0): Promise<Buffer> {
  const total = bytesSoFar + (await stat(path)).size;
  if (total > MAX_BYTES) {
    throw new LimitError(`With ${path}, the model is ${total} bytes; one file can hold ${MAX_BYTES}.`);
  }
  return readFile(path);
}

function decode(bytes: Buffer, path: string): Onnx.ModelProto {
  try {
    const model = onnx.ModelProto.decode(bytes);
    if (!model.graph?.output?.length) throw new Error('it holds no graph');
    return model;
  } catch (error) {
    throw new InputError(
      `${path} is truncated, a Git LFS pointer, or not an ONNX file (${messageOf(error)}).`,
    );
  }
}

/** Brings in the weights that the export keeps in files beside its graph. */
async function inlineWeights({ graph }: Onnx.ModelProto, dir: string): Promise<void> {
  const attributes = graph!.node!.flatMap(({ attribute }) => attribute ?? []);
  const files = new Map<string, Buffer>();
  let total = 0;
  for (const tensor of [...graph!.initializer!, ...attributes.flatMap(({ t }) => t ?? [])]) {
    if (tensor.dataLocation !== onnx.TensorProto.DataLocation.EXTERNAL) continue;
    const entries = tensor.externalData!.map(({ key, value }) => [key!, value!]);
    const {
      location = '',
      offset = '0',
      length,
    }: Partial<Record<string, string>> = Object.fromEntries(entries);
    if (isAbsolute(location) || normalize(location).split(sep)[0] === '..') {
      throw new InputError(`The graph takes weights from "${location}", which is outside ${dir}.`);
    }
    if (!files.has(location)) {
      files.set(
        location,
        await readWithinLimit(locate(dir, [location], "It holds the graph's weights."), total),
      );
      total += files.get(location)!.length;
    }
    const bytes = files.get(location)!;
    const end = length ? Number(offset) + Number(length) : bytes.length;
    if (!(end <= bytes.length)) throw new InputError(`${join(dir, location)} is truncated.`);
    Object.assign(tensor, {
      rawData: bytes.subarray(Number(offset), end),
      dataLocation: null,
      externalData: [],
    });
  }
}
