import { loadModel } from '../../../core/load.js';
import { tinyModel } from '../../support/tiny-model.js';
import { insultModel } from '../../support/word-model.js';

const weightsOf = async (model, text, label?: string) =>
  (await model.explain([text], { methods: ['cosine'], label }))[0].explanations.cosine.tokens.map(
    ({ weight }) => weight,
  );

test('words share the representation, and a word that adds nothing gets 0', async () => {
  const model = await insultModel();
  const [you, idiot, thanks, again] = await weightsOf(model, 'you idiot thanks idiot');
  expect([you, thanks, again]).toEqual([0, idiot, idiot]);
  expect(idiot).toBeCloseTo(Math.SQRT1_2, 6);
  await model.release();
});

test('a word alone gets 1, and the label makes no difference', async () => {
  const model = await loadModel(tinyModel());
  expect(await weightsOf(model, '1D10T!')).toEqual([1]);
  expect(await weightsOf(model, 'a stupid day', 'threat')).toEqual(await weightsOf(model, 'a stupid day'));
  await model.release();
});
