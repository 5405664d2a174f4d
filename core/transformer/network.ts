import { z } from 'zod';
import { chunks } from '../collections.js';
import type { Attributed, IgOptions, Neighbor, Network, Passage, Runtime, Subsets } from '../contracts.js';
import { InputError, messageOf } from '../errors.js';
import type { ModelFile } from '../model-file.js';
import { attribute } from './attribute.js';
import { Encoder } from './encoder.js';
import { checkInputs } from './graph/feeds.js';
import { fromModel } from './graph/graph.js';
import { nearestWords } from './neighbors.js';
import { PathSampler } from './path.js';
import { Reader } from './reader.js';
import { LOGITS, POOLED, probeSchema, settingsSchema } from './settings.js';
import { PieceTokenizer } from './tokenizer.js';
import { keepWords, splitWords } from './words.js';

/** Variants of a text are made this many characters at a time, to bound their memory. */
const CHARACTERS_PER_TURN = 200_000;

export async function openTransformer(file: ModelFile, runtime: Runtime): Promise<Network> {
  const settings = file.section('transformer', settingsSchema);
  const probe = file.section('probe', probeSchema);
  const graph = fromModel(file.proto);
  checkInputs(graph);

  const tokenizer = await PieceTokenizer.open(file.section('tokenizer', z.looseObject({})));
  const encoder = await Encoder.open(graph, [LOGITS, POOLED], runtime).catch((error: unknown) => {
    tokenizer.release();
    throw new InputError(`The model's graph cannot be loaded: ${messageOf(error)}`);
  });
  const { manifest } = file;
  const reader = new Reader(tokenizer, encoder, manifest, settings);
  return new Transformer(reader, () => PathSampler.open(encoder.embeddings, probe, manifest, runtime));
}

/** A packed Hugging Face classifier. */
class Transformer implements Network {
  readonly cost = 'heavy';
  /** The gradient graph takes twice the memory of the forward one, so it is built on first need. */
  private sampler?: Promise<PathSampler>;

  constructor(
    private readonly reader: Reader,
    private readonly openSampler: () => Promise<PathSampler>,
  ) {}

  read(text: string): Passage {
    return { text, tokens: splitWords(text) };
  }

  /** Word pieces spell any language, so they show nothing. */
  isFamiliar(): boolean {
    return false;
  }

  score(passages: Passage[], signal?: AbortSignal): Promise<Float64Array[]> {
    return this.scoreTexts(
      passages.map(({ text }) => text),
      signal,
    );
  }

  async attribute(
    passages: Passage[],
    pickLabel: (scores: Float64Array) => number,
    options: IgOptions,
    signal?: AbortSignal,
  ): Promise<Attributed[]> {
    const reason = this.reader.manifest.card.unsupported?.ig;
    if (reason) throw new InputError(`This model does not support ig: ${reason}`, 'methods');
    const sampler = await (this.sampler ??= this.openSampler());
    const results: Attributed[] = [];
    for (const passage of passages)
      results.push(await attribute(this.reader, sampler, passage, pickLabel, options, signal));
    return results;
  }

  async scoreSubsets(
    passage: Passage,
    { featureOf, features, masks }: Subsets,
    label: number,
    signal?: AbortSignal,
  ): Promise<Float64Array> {
    const scores = new Float64Array(features && masks.length / features);
    const variantsPerTurn = Math.ceil(CHARACTERS_PER_TURN / (passage.text.length + 1));
    for (const rows of chunks([...scores.keys()], variantsPerTurn)) {
      const texts = rows.map((row) =>
        keepWords(passage, (token) => masks[row * features + featureOf[token]] === 1),
      );
      scores.set(
        (await this.scoreTexts(texts, signal)).map((variant) => variant[label]),
        rows[0],
      );
    }
    return scores;
  }

  async represent(passages: Passage[], signal?: AbortSignal): Promise<Float32Array[]> {
    return this.reader.represent(await this.piecesOf(passages.map(({ text }) => text)), signal);
  }

  neighbors(word: string, limit: number): Promise<Neighbor[]> {
    return nearestWords(word, limit, this.reader.tokenizer, this.reader.encoder.embeddings);
  }

  async verify(): Promise<void> {
    const { manifest, settings, tokenizer, encoder } = this.reader;
    try {
      tokenizer.checkFits(encoder.embeddings.rows);
      const sample = await tokenizer.sampler();
      await encoder.runBatch([sample(settings.window)], LOGITS);
      const passages = ['', 'a trial'].map((text) => this.read(text));
      for (const scores of await this.score(passages)) {
        if (scores.length !== manifest.labels.length)
          throw new Error(`it gives ${scores.length} scores for ${manifest.labels.length} labels`);
        if (!scores.every(Number.isFinite)) throw new Error('its scores are NaN');
      }
      if (manifest.card.unsupported?.ig) return;
      const [, { attribution }] = await this.attribute(passages, () => 0, { steps: 1 });
      if (!Number.isFinite(attribution.delta)) throw new Error('its gradients are NaN');
    } catch (error) {
      throw new InputError(`The model's graph failed a trial run: ${messageOf(error)}`);
    }
  }

  async release(): Promise<void> {
    await (await this.sampler?.catch(() => undefined))?.release();
    await this.reader.encoder.release();
    this.reader.tokenizer.release();
  }

  private async scoreTexts(texts: string[], signal?: AbortSignal): Promise<Float64Array[]> {
    const windows = await this.reader.windows(await this.piecesOf(texts), signal);
    return windows.map((ofText) => this.reader.scoresOf(ofText));
  }

  private piecesOf(texts: string[]): Promise<number[][]> {
    return Promise.all(texts.map((text) => this.reader.tokenizer.ids(text)));
  }
}
