import fc from 'fast-check';
import { Layout } from '../../../core/cnn/weights.js';
import { WindowSearch } from '../../../core/cnn/windows.js';
import { Random } from '../../../core/random.js';

const layout = new Layout({ dimensions: 1, widths: [1, 2, 4], filtersPerWidth: 3 });
const WORDS = 12;

function plainSearch(projections: Float32Array, text: number[], filter: number) {
  const { padding, columns, widthOf, columnOf, filtersPerWidth } = layout;
  let best = { maximum: 0, start: 0 };
  for (let start = 0; start < text.length + padding; start++) {
    let sum = 0;
    for (let offset = 0; offset < widthOf[filter]; offset++) {
      const row = text[start + offset - padding] ?? 0;
      sum = Math.fround(sum + projections[row * columns + columnOf[filter] + offset * filtersPerWidth]);
    }
    if (sum > best.maximum) best = { maximum: sum, start };
  }
  return best;
}

test.each([1, 2])('finds the first best window of each filter, on %d threads', async (threads) => {
  const search = await WindowSearch.open(layout, { device: 'cpu', threads }, true);
  const lengths = fc.array(fc.oneof(fc.nat(40), fc.nat(2000)), { minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(
    fc.nat(),
    lengths,
    fc.constantFrom(1e-12, 1, 1e12),
    async (seed, sizes, scale) => {
      const random = new Random(seed);
      // Few words and few values, so that windows tie, or differ in their last bit alone.
      const values = [-3, -1, 0, 1, 1 + 2 ** -23, 2].map((value) => value * scale);
      const projections = new Float32Array(WORDS * layout.columns).map(() => random.pick(values));
      projections.fill(0, 0, layout.columns);
      const texts = sizes.map((length) => Array.from({ length }, () => 1 + random.below(WORDS - 1)));

      for (const [index, { maxima, starts }] of (await search.run(projections, texts)).texts.entries()) {
        expect([...maxima].map((maximum, filter) => ({ maximum, start: starts[filter] }))).toEqual(
          [...maxima].map((_, filter) => plainSearch(projections, texts[index], filter)),
        );
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 }).finally(() => search.release());
});
