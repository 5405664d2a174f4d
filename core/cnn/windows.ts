import { sum } from '../collections.js';
import type { Runtime } from '../contracts.js';
import { free } from '../memory.js';
import { Tensor } from '../onnx/session.js';
import { shareSession, type SharedSession } from '../onnx/shared-session.js';
import type { Layout } from './weights.js';
import { LONGEST_SEGMENT, searchGraph } from './windows-graph.js';

/** A run's intermediate values should fit the CPU's cache. Threads take long to wake, so like a GPU they need large runs. */
const WINDOWS_PER_RUN = { cpu: 768, threaded: 8192, cuda: 65_536 };

/** One text after the search. */
export interface Searched {
  /** For each filter, the best window's value without its bias, or 0 when padding wins. */
  maxima: Float32Array;
  /** For each filter, where in `padded` the first best window starts. Empty unless the search locates. */
  starts: Int32Array;
  /** The text's rows of the projection table, with padding on both sides. */
  padded: Int32Array;
}

/** The texts' own arrays are parts of these, which are [texts, filters]. */
export interface SearchedBatch extends Omit<Searched, 'padded'> {
  texts: Searched[];
}

/** Convolution and max-pooling, on a table of projections whose row 0 is the padding. */
export class WindowSearch {
  private constructor(
    private readonly session: SharedSession,
    private readonly layout: Layout,
    private readonly windowsPerRun: number,
    private readonly locates: boolean,
  ) {}

  /** @param locates also finds where the maxima are, which costs half as much again */
  static async open(layout: Layout, runtime: Runtime, locates = false): Promise<WindowSearch> {
    const session = await shareSession(searchGraph(layout, locates), runtime);
    const kind = runtime.device === 'cpu' && runtime.threads > 1 ? 'threaded' : runtime.device;
    return new WindowSearch(session, layout, WINDOWS_PER_RUN[kind], locates);
  }

  /** @param texts each as its rows of `projections` */
  async run(projections: Float32Array, texts: ArrayLike<number>[]): Promise<SearchedBatch> {
    const { filters, filtersPerWidth, padding } = this.layout;
    const { windows, segments, rows, padded } = cutUp(texts, padding);
    const maxima = new Float32Array(texts.length * filters);
    const starts = new Int32Array(this.locates ? maxima.length : 0);
    const searched = padded.map((own, text) => ({
      maxima: maxima.subarray(text * filters, (text + 1) * filters),
      starts: starts.subarray(text * filters, (text + 1) * filters),
      padded: own,
    }));

    const table = new Tensor(projections, [projections.length / filtersPerWidth, filtersPerWidth]);
    const span = windows + padding;
    const perRun = Math.ceil(segments.length / Math.ceil((segments.length * windows) / this.windowsPerRun));
    for (let from = 0; from < segments.length; from += perRun) {
      const to = Math.min(segments.length, from + perRun);
      const found = await this.session.run({
        projections: table,
        rows: new Tensor(rows.subarray(from * span, to * span), [to - from, span]),
      });
      const values = bitsOf(found.maxima.data as Float32Array);
      const offsets = found.offsets?.data as Int32Array | undefined;
      for (let first = from, end = from; first < to; first = end) {
        const { text, start } = segments[first];
        while (end < to && segments[end].text === text) end++;
        merge(searched[text], { values, offsets, windows }, first - from, end - from, start);
      }
      free(values, ...(offsets ? [offsets] : []));
    }
    return { maxima, starts, texts: searched };
  }

  release(): Promise<void> {
    return this.session.release();
  }
}

interface Segment {
  text: number;
  /** Of its first window, in the padded text. */
  start: number;
}

interface Cut {
  /** In each segment. */
  windows: number;
  segments: Segment[];
  /** [segments, windows + padding] */
  rows: Int32Array;
  padded: Int32Array[];
}

function cutUp(texts: ArrayLike<number>[], padding: number): Cut {
  const longest = texts.reduce((most, { length }) => Math.max(most, length + padding), 1);
  const windows = Math.min(LONGEST_SEGMENT, longest);
  const span = windows + padding;
  const counts = texts.map(({ length }) => Math.ceil((length + padding) / windows));
  const total = sum(counts);
  const rows = new Int32Array(total * span);
  const allPadded = new Int32Array(total * windows + texts.length * padding);
  const segments: Segment[] = [];
  const padded = texts.map((words, text) => {
    const first = segments.length * windows + text * padding;
    const own = allPadded.subarray(first, first + counts[text] * windows + padding);
    own.set(words, padding);
    for (let start = 0; start < counts[text] * windows; start += windows) {
      for (let at = 0; at < span; at++) rows[segments.length * span + at] = own[start + at];
      segments.push({ text, start });
    }
    return own;
  });
  return { windows, segments, rows, padded };
}

/** What one run gives, [segments, filters]. */
interface Found {
  values: Int32Array;
  offsets?: Int32Array;
  windows: number;
}

/** The bits of floats that are not negative compare as their values do, and integers can be chosen without a branch. */
function bitsOf({ buffer, byteOffset, length }: Float32Array): Int32Array {
  return new Int32Array(buffer, byteOffset, length);
}

/** Takes some consecutive segments of a text into its best so far. @param start of the first, in the padded text */
function merge({ maxima, starts }: Searched, found: Found, from: number, to: number, start: number): void {
  const { values, offsets, windows } = found;
  const bests = bitsOf(maxima);
  const filters = bests.length;
  for (let filter = 0; filter < filters; filter++) {
    let best = bests[filter];
    let winner = -1;
    for (let segment = from, at = from * filters + filter; segment < to; segment++, at += filters) {
      const value = values[at];
      const wins = ((best - value) & ~value) >> 31;
      best ^= (best ^ value) & wins;
      winner ^= (winner ^ segment) & wins;
    }
    bests[filter] = best;
    if (offsets && winner >= 0)
      starts[filter] = start + (winner - from) * windows + offsets[winner * filters + filter];
  }
}
