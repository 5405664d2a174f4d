import { InputError, messageOf } from '../errors.js';
import type { Card, Manifest } from '../manifest.js';
import { encodeModelFile } from '../model-file.js';
import { GraphBuilder } from '../onnx/graph.js';
import { Encoder } from './encoder.js';
import { readConfig, readExport, type Config } from './export.js';
import { NoGradient } from './gradient/tape.js';
import { Embeddings } from './graph/embeddings.js';
import { toModel, type Graph } from './graph/graph.js';
import { withHalfEmbeddings } from './graph/half.js';
import type { Probe } from './graph/probe.js';
import { flagsOf, headOf, labelsOf } from './labels.js';
import { languagesOf } from './languages.js';
import { gradientGraph } from './path.js';
import { prepare } from './prepare.js';
import { LOGITS, POOLED, type Settings } from './settings.js';
import { PieceTokenizer } from './tokenizer.js';

/** Attention's cost grows with the square of the window, so a longer one must be asked for. */
const DEFAULT_WINDOW = 512;
const MODERATION = { review: 0.5, block: 0.9 };

export interface PackOptions {
  /** The ONNX file inside the folder. Default: `model.onnx` or `onnx/model.onnx`. */
  graph?: string;
  /** New names for labels, by their names in the config. */
  labelMap?: Record<string, string>;
  head?: Manifest['head'];
  /** The harmful labels, on which moderation acts. Default: the toxicity labels. */
  flags?: string[];
  /** ISO 639-1 codes; empty for any language. Default: the vocabulary's language. */
  languages?: string[];
  window?: number;
  halfEmbeddings?: boolean;
  description?: string;
  license?: string;
}

export interface Packed {
  bytes: Uint8Array;
  manifest: Manifest;
  settings: Settings;
  /** The ONNX file that was read. */
  source: string;
}

/**
 * Makes a model file from a Hugging Face text classifier that was exported to ONNX.
 * @example
 * const { bytes } = await pack('toxic-bert', { labelMap: { toxicity: 'toxic' } });
 * const model = await loadModel(bytes);
 */
export async function pack(dir: string, options: PackOptions = {}): Promise<Packed> {
  const config = await readConfig(dir);
  const exported = await readExport(dir, options.graph);
  const tokenizer = await PieceTokenizer.open(exported.tokenizer);
  try {
    const source = options.halfEmbeddings ? withHalfEmbeddings(exported.graph) : exported.graph;
    tokenizer.checkFits(new Embeddings(source).rows);
    const sample = await tokenizer.sampler();
    const { graph, probe } = await prepare(source, exported.outputs, sample);

    const count = Number(probe.shapes[LOGITS][1]);
    const labels = labelsOf(config, count, options.labelMap ?? {});
    const head = headOf(config, count, options.head);
    const padId = tokenizer.idOf(config.pad_token ?? '') ?? config.pad_token_id ?? undefined;
    const flags = flagsOf(labels, options.flags);
    const window = await windowOf(graph, config, sample, options.window);
    const settings: Settings = { window, padId, flags };

    const card: Card = {
      description: options.description,
      license: options.license,
      architecture: config.model_type ?? undefined,
      window,
    };
    const ig =
      padId === undefined ? 'it has no padding token for the baseline.' : obstacle(graph, probe, head);
    if (ig) card.unsupported = { ig };
    const languages = options.languages ?? (await languagesOf(tokenizer));
    const manifest: Manifest = {
      kind: 'transformer',
      labels,
      head,
      thresholds: labels.map(() => 0.5),
      languages,
      card,
    };
    // Models also score harmless things: a clean class, or the mention of an identity.
    if (flags.length > 0)
      manifest.moderation = Object.fromEntries(flags.map((index) => [labels[index], MODERATION]));

    const declared = new GraphBuilder('declared');
    for (const name of [LOGITS, POOLED]) declared.output(name, name, 'float32', probe.shapes[name]);
    const sections = { transformer: settings, tokenizer: exported.tokenizer, probe };
    return {
      bytes: encodeModelFile(toModel(graph, declared.outputs), manifest, sections),
      manifest,
      settings,
      source: exported.path,
    };
  } finally {
    tokenizer.release();
  }
}

/** Why the graph has no gradient, if it has none. */
function obstacle(graph: Graph, probe: Probe, head: Manifest['head']): string | undefined {
  try {
    gradientGraph(new Embeddings(graph), probe, head);
  } catch (error) {
    if (error instanceof NoGradient) return error.message;
    throw error;
  }
}

/** The longest window that runs. RoBERTa and its kin keep their first positions for padding. */
async function windowOf(
  graph: Graph,
  config: Config,
  sample: (length: number) => number[],
  chosen?: number,
): Promise<number> {
  const positions = config.max_position_embeddings ?? Infinity;
  const longest = Math.min(DEFAULT_WINDOW, config.model_max_length ?? Infinity, positions);
  const candidates = chosen
    ? [chosen]
    : [longest, Math.min(longest, positions - (config.pad_token_id ?? 0) - 1)];
  const encoder = await Encoder.open(graph, [LOGITS], { device: 'cpu', threads: 1 });
  let failure: unknown;
  try {
    for (const window of candidates) {
      try {
        await encoder.runBatch([sample(window)], LOGITS);
        return window;
      } catch (error) {
        failure = error;
      }
    }
  } finally {
    await encoder.release();
  }
  throw new InputError(
    `The graph does not run on ${candidates.at(-1)} tokens. Choose a shorter window. Cause: ${messageOf(failure)}`,
    'window',
  );
}
