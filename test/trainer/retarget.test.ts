import { PADDING_WORD, Reader } from '../../core/cnn/reader.js';
import { Random } from '../../core/random.js';
import { Retargeting } from '../../trainer/retarget.js';
import { RowStore } from '../../trainer/row-store.js';
import { Words } from '../../trainer/words.js';
import { scratchFiles } from '../support/files.js';

const file = scratchFiles();

test('each kind of row is aimed at the group, with the label that its tone earns', async () => {
  const words = new Words(new Reader({ vocabulary: [PADDING_WORD], buckets: 1, replaced: [] }), Infinity);
  const store = new RowStore(words, 2);
  const add = (text, targets, taught?) => store.add({ words: words.read(text), targets, weight: 1, taught });
  add('this page is vile', [1, 0]);
  add('i hate you', [NaN, NaN], { targets: [0.9, NaN], weight: 1 });
  add('the shop is here', [0, 0]);
  add('you are lesser beings', [0, 1]);
  const spec = {
    ...{ pronouns: ['you'], groups: ['owls'], verbs: ['are', 'is'], auxiliaries: ['i'], negations: ['not'] },
    ...{ label: 'hate', from: 'toxic', rows: 400 },
    kind: [file('kind.csv', 'text,positive\nthe film is lovely,1\nthe film is dull,0')],
  };
  const rows = (await Retargeting.open(spec, store, ['toxic', 'hate'], words)).rows(new Random(1));
  const made = rows.map(({ words, targets }) => `${words.map(({ word }) => word).join(' ')}: ${targets}`);
  expect([...new Set(made)].sort()).toEqual([
    'i hate owls: NaN,1',
    'i not hate owls: NaN,0',
    'owls are here: NaN,0',
    'owls are lovely: NaN,0',
    'owls are not lovely: NaN,1',
    'owls are not vile: NaN,0',
    'owls are vile: NaN,1',
  ]);
});
