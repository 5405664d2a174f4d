import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { InputError, loadModel } from '../../core/index.js';
import { onnx } from '../../core/onnx/proto.js';
import { tinyModel } from '../support/tiny-model.js';

const bytes = tinyModel();

function edited(edit) {
  const proto = onnx.ModelProto.decode(Uint8Array.from(bytes));
  edit(proto, (name) => proto.metadataProps.find(({ key }) => key === `priorlens.${name}`));
  return onnx.ModelProto.encode(proto).finish();
}

// Users hold files of every released format, so this fixture is never made again.
test('a file of format 1 opens, and scores as it did when it was written', async () => {
  const model = await loadModel(readFileSync('test/core/fixtures/format-1.onnx'));
  const [{ scores }] = await model.predict(['you are a worthless zorgly idiot']);
  expect(model.version).toBe('9381f2bdad752964');
  for (const [label, score] of Object.entries({ toxic: 0.30520737, insult: 0.33641799 }))
    expect(scores[label]).toBeCloseTo(score, 5);
  await model.network.verify();
  await model.release();
});

test.each([
  ['truncated', bytes.subarray(0, 500), /truncated/],
  ['foreign', edited((proto) => (proto.metadataProps = [])), /not a Priorlens model/],
  ['newer', edited((_, section) => (section('format').value = '2')), /format 2.*Upgrade/],
  ['damaged', edited((_, section) => (section('manifest').value = '{}')), /"manifest" metadata is damaged/],
  ['incomplete', edited(({ graph }) => (graph.initializer[0].dataLocation = 1)), /other files/],
  [
    'NaN',
    edited(({ graph }) => graph.initializer.find(({ name }) => name === 'head').rawData.fill(255)),
    /NaN/,
  ],
])('a %s file is refused with the cause', (_, file, cause) => expect(loadModel(file)).rejects.toThrow(cause));

test('verification catches a graph that disagrees with its weights', async () => {
  const model = await loadModel(
    edited(({ graph }) => (graph.node.find(({ opType }) => opType === 'Sigmoid').opType = 'Tanh')),
  );
  await expect(model.network.verify()).rejects.toThrow(/but its weights give/);
  await model.release();
});

test('a corrupted file either works or is refused as bad input', () => {
  // Half of the edits go to the end of the file, where the metadata is.
  const place = fc.oneof(
    fc.nat(bytes.length - 1),
    fc.integer({ min: bytes.length - 700, max: bytes.length - 1 }),
  );
  return fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 3 }),
      async (edits) => {
        const corrupted = Uint8Array.from(bytes);
        for (const [at, value] of edits) corrupted[at] = value;
        let model;
        try {
          model = await loadModel(corrupted, { device: 'cpu' });
          await model.network.verify();
          const [{ scores }] = await model.explain(['you are a zorgly idiot']);
          expect(Object.values(scores).every(Number.isFinite)).toBe(true);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
        } finally {
          await model?.release();
        }
      },
    ),
    { seed: 5, numRuns: 300 },
  );
});
