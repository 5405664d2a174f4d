import type {
  Attributed,
  Attribution,
  IgOptions,
  Neighbor,
  Network,
  Runtime,
  Subsets,
} from '../contracts.js';
import type { Manifest } from '../manifest.js';
import { free } from '../memory.js';
import type { ModelFile } from '../model-file.js';
import type { Onnx } from '../onnx/proto.js';
import { pacer } from '../pacer.js';
import { toProbabilities } from '../probability.js';
import { blame } from './blame.js';
import { decodeCnn, readerSettingsOf, type Cnn } from './file.js';
import { logitsOf, pooled } from './head.js';
import { nearestWords } from './neighbors.js';
import { meanGradients } from './path-integral.js';
import { ProjectionTable } from './projection-table.js';
import { Reader, type CnnPassage } from './reader.js';
import { SubsetScorer } from './subsets.js';
import { checkAgreement, scoreWithFileGraph } from './verify.js';
import { WindowSearch, type Searched } from './windows.js';

const TOKENS_PER_GROUP = 1536;
const FAMILIAR = { rank: 3000, letters: 3, share: 0.5 };

export async function openCnn(file: ModelFile, runtime: Runtime): Promise<CnnNetwork> {
  // Each step takes milliseconds, and a server answers requests on this thread meanwhile.
  const pause = pacer();
  const settings = readerSettingsOf(file);
  await pause();
  const reader = new Reader(settings);
  await pause();
  const cnn = decodeCnn(file, reader);
  await pause();
  const table = await ProjectionTable.open(cnn, runtime);
  const search = await WindowSearch.open(cnn.weights.layout, runtime);
  const locate = await WindowSearch.open(cnn.weights.layout, runtime, true);
  return new CnnNetwork(cnn, file.manifest.head, file.proto, runtime, table, search, locate);
}

/** The paper's network: embedding, convolution, ReLU, max-pool, linear. */
export class CnnNetwork implements Network<CnnPassage> {
  readonly cost = 'light';
  private readonly baselineLogits: Float64Array;
  private readonly baselineScores: Float64Array;
  private readonly subsets: SubsetScorer;

  constructor(
    readonly cnn: Cnn,
    private readonly head: Manifest['head'],
    private readonly proto: Onnx.IModelProto,
    private readonly runtime: Runtime,
    private readonly table: ProjectionTable,
    private readonly search: WindowSearch,
    private readonly locate: WindowSearch,
  ) {
    this.baselineLogits = logitsOf(cnn.weights, new Float32Array(cnn.weights.layout.filters));
    this.baselineScores = toProbabilities(this.baselineLogits, head);
    this.subsets = new SubsetScorer(cnn.weights, head, table, runtime);
  }

  read(text: string): CnnPassage {
    return this.cnn.reader.read(text);
  }

  /** Very short words are left out: languages share too many of them. */
  isFamiliar({ tokens }: CnnPassage): boolean {
    let [words, familiar] = [0, 0];
    for (const { word, id } of tokens) {
      if (word.length < FAMILIAR.letters) continue;
      words++;
      if (id > 0 && id < FAMILIAR.rank) familiar++;
    }
    return familiar > words * FAMILIAR.share;
  }

  score(passages: CnnPassage[], signal?: AbortSignal): Promise<Float64Array[]> {
    return this.mapSearched(this.search, passages, signal, ({ maxima }) => this.scoresOf(maxima));
  }

  represent(passages: CnnPassage[], signal?: AbortSignal): Promise<Float32Array[]> {
    return this.mapSearched(this.search, passages, signal, ({ maxima }) => pooled(this.cnn.weights, maxima));
  }

  attribute(
    passages: CnnPassage[],
    pickLabel: (scores: Float64Array) => number,
    _options: IgOptions,
    signal?: AbortSignal,
  ): Promise<Attributed[]> {
    return this.mapSearched(this.locate, passages, signal, (searched, projections, { tokens }) => {
      const scores = this.scoresOf(searched.maxima);
      const label = pickLabel(scores);
      const { weights: dense } = this.cnn;
      const { padding } = dense.layout;
      const gradients = meanGradients(dense, this.head, this.baselineLogits, searched.maxima, label);
      const weights = blame(dense.layout, searched, projections, gradients).subarray(
        padding,
        padding + tokens.length,
      );
      return {
        scores,
        label,
        attribution: this.withDelta(weights, scores[label], this.baselineScores[label]),
      };
    });
  }

  scoreSubsets(
    passage: CnnPassage,
    subsets: Subsets,
    label: number,
    signal?: AbortSignal,
  ): Promise<Float64Array> {
    return this.subsets.score(passage, subsets, label, signal);
  }

  neighbors(word: string, limit: number): Promise<Neighbor[]> {
    return nearestWords(this.cnn, word, limit, this.runtime);
  }

  async verify(): Promise<void> {
    const { reader } = this.cnn;
    const passage = reader.read(`${reader.settings.vocabulary.slice(1, 40).join(' ')} unheardofword`);
    const [served] = await this.score([passage]);
    await checkAgreement(scoreWithFileGraph(this.proto, reader, passage, this.runtime), served);
  }

  async release(): Promise<void> {
    await Promise.all([
      this.table.release(),
      this.search.release(),
      this.locate.release(),
      this.subsets.release(),
    ]);
  }

  private scoresOf(maxima: Float32Array): Float64Array {
    return toProbabilities(logitsOf(this.cnn.weights, maxima), this.head);
  }

  private withDelta(weights: Float64Array, score: number, baselineScore: number): Attribution {
    let delta = baselineScore - score;
    for (let token = 0; token < weights.length; token++) delta += weights[token];
    return { weights, baselineScore, delta };
  }

  /** Works in groups of bounded size, so that memory stays flat and other calls get their turn. */
  private async mapSearched<T>(
    search: WindowSearch,
    passages: CnnPassage[],
    signal: AbortSignal | undefined,
    finish: (searched: Searched, projections: Float32Array, passage: CnnPassage) => T,
  ): Promise<T[]> {
    const results: T[] = [];
    while (results.length < passages.length) {
      signal?.throwIfAborted();
      let end = results.length;
      for (let tokens = 0; end < passages.length && tokens < TOKENS_PER_GROUP; end++) {
        tokens += passages[end].tokens.length + this.cnn.weights.layout.padding + 1;
      }
      const group = passages.slice(results.length, end);
      await this.table.borrow(group, async ({ projections, rows }) => {
        const searched = await search.run(projections, rows);
        searched.texts.forEach((text, index) => results.push(finish(text, projections, group[index])));
        free(searched.maxima, searched.starts);
      });
    }
    return results;
  }
}
