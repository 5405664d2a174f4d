import type { Runtime } from '../contracts.js';
import { free } from '../memory.js';
import { GraphBuilder } from '../onnx/graph.js';
import { createSession, Tensor, type Session } from '../onnx/session.js';
import type { Layout } from './weights.js';

/** The runtime copies each output, which should fit the cache. It also lays out changing kernels anew in each run. */
const WORDS_PER_RUN = { cpu: 192, changing: 1024, cuda: 16_384 };

/** Multiplies word vectors by every kernel. With that done once a word, a convolution is only additions. */
export class Projector {
  private constructor(
    private readonly session: Session,
    private readonly layout: Layout,
    private readonly changingKernels: Record<string, Tensor>,
    private readonly wordsPerRun: number,
  ) {}

  /** @param kernelsChange reads `kernels` afresh in each run, for training */
  static async open(
    layout: Layout,
    kernels: Float32Array,
    runtime: Runtime,
    kernelsChange = false,
  ): Promise<Projector> {
    const graph = new GraphBuilder('project');
    const shape = [layout.columns, layout.dimensions];
    const vectors = graph.input('vectors', 'float32', ['words', layout.dimensions]);
    const factor = kernelsChange ? graph.input('kernels', 'float32', shape) : graph.constant(kernels, shape);
    const product = graph.op('Gemm', [vectors, factor], { transB: 1 });
    graph.output('projections', product, 'float32', ['words', layout.columns]);
    const session = await createSession(graph.toModel(), runtime);
    return new Projector(
      session,
      layout,
      kernelsChange ? { kernels: new Tensor(kernels, shape) } : {},
      WORDS_PER_RUN[runtime.device === 'cpu' && kernelsChange ? 'changing' : runtime.device],
    );
  }

  /** Writes the projections to the start of `target`. */
  async project(vectors: Float32Array, target: Float32Array): Promise<void> {
    const { dimensions, columns } = this.layout;
    const words = vectors.length / dimensions;
    for (let from = 0; from < words; from += this.wordsPerRun) {
      const to = Math.min(words, from + this.wordsPerRun);
      const part = (values: Float32Array, width: number): Tensor =>
        new Tensor(values.subarray(from * width, to * width), [to - from, width]);
      const projections = part(target, columns);
      const feeds = { vectors: part(vectors, dimensions), ...this.changingKernels };
      const { data } = (await this.session.run(feeds, { projections })).projections;
      // The Node binding fills the target, and returns a copy too.
      if (data !== projections.data) free(data as Float32Array);
    }
  }

  release(): Promise<void> {
    return this.session.release();
  }
}
