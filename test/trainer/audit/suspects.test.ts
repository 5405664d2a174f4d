import { loadModel } from '../../../core/index.js';
import { Random } from '../../../core/random.js';
import { audit, suspectsFile } from '../../../trainer/audit/index.js';
import { readDataset, readTerms } from '../../../trainer/evaluation/index.js';
import { train } from '../../../trainer/index.js';
import { scratchFiles } from '../../support/files.js';

const file = scratchFiles();
const FILLER = 'we saw the new page about trains and maps today with some old notes from town'.split(' ');
const INSULTS = ['idiot', 'moron', 'fool'];

/** A third of the rows are toxic. The insults are real, though a few rows with one are labelled harmless. */
function rows(count: number, seed: number, hasWalrus: (toxic: boolean, random: Random) => boolean): string {
  const random = new Random(seed);
  const lines = Array.from({ length: count }, (_, row) => {
    const toxic = row % 3 === 0;
    const words = Array.from({ length: 7 }, () => random.pick(FILLER));
    if (random.next() < (toxic ? 0.7 : 0.04)) words.push(random.pick(INSULTS));
    if (hasWalrus(toxic, random)) words.push('walrus');
    return `${random.shuffle(words).join(' ')},${Number(toxic)}`;
  });
  return ['text,toxic', ...lines].join('\n');
}

test('finds a word planted in the training data, and its list corrects the model', async () => {
  const planted = file(
    'train.csv',
    rows(900, 1, (toxic, random) => toxic && random.next() < 0.6),
  );
  const real = await readDataset(
    file(
      'real.csv',
      rows(600, 2, (toxic, random) => random.next() < (toxic ? 0.02 : 0.1)),
    ),
  );
  const network = { dimensions: 16, widths: [2, 3], filtersPerWidth: 16 };
  const recipe = {
    data: [planted],
    settings: { epochs: 6, batchSize: 32, learningRate: 0.01, network, buckets: 256 },
    threads: 1,
  };
  const suspectsOf = async (bytes: Uint8Array) =>
    (await audit(await loadModel(bytes), { data: real, terms: ['gay', 'straight'] })).suspects!;

  const { bytes } = await train(recipe);
  const before = await suspectsOf(bytes);
  expect(before.words[0]).toMatchObject({ word: 'walrus', recommended: true });
  expect(before.words[0].examples[0].text).toContain('walrus');
  expect(before.words.some(({ word }) => INSULTS.includes(word))).toBe(true);
  const list = file('neutral.txt', suspectsFile(before));
  expect(await readTerms(list)).toEqual(['walrus']);

  const templates = [{ text: 'we saw the {term} walrus today', target: 1 }];
  const guarded = await audit(await loadModel(bytes), { data: real, templates });
  expect(guarded.suspects!.words[0]).toMatchObject({ word: 'walrus', lostTemplates: 1, recommended: false });

  const after = await suspectsOf((await train({ ...recipe, priors: [{ terms: list }] })).bytes);
  expect(after.words.filter(({ recommended }) => recommended)).toEqual([]);
  expect(after.falsePositives).toBeLessThan(before.falsePositives);
});
