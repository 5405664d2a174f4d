import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { onnx } from '../../core/onnx/proto.js';
import { ADMIN_TOKEN, eventually, startServer, type TestServer } from '../support/server.js';
import { tinyModel } from '../support/tiny-model.js';
import { alteredModel, hangingModel, modelGivingNaN, swellingModel } from './support/models.js';

const MODEL = '/v1/models/toxicity';

let server: TestServer;
beforeAll(async () => void (server = await startServer({ args: ['--trial-memory', '400'] })));
afterAll(() => server.stop());

const newerFormat = () =>
  alteredModel(
    ({ metadataProps }) => (metadataProps.find(({ key }) => key === 'priorlens.format')!.value = '99'),
  );
const externalData = () =>
  alteredModel((_, { initializer }) =>
    Object.assign(initializer[0], {
      dataLocation: onnx.TensorProto.DataLocation.EXTERNAL,
      externalData: [{ key: 'location', value: 'weights.bin' }],
    }),
  );

test.each([
  ['empty', () => '', /empty/],
  ['truncated', () => tinyModel().subarray(0, 2000), /truncated/],
  ['foreign', () => readFileSync('test/core/transformer/fixtures/bert/model.onnx'), /not a Priorlens model/],
  ['newer', newerFormat, /format 99/],
  ['incomplete', externalData, /other files/],
  ['NaN', modelGivingNaN, /NaN/],
  ['swelling', swellingModel, /400 MB/],
])('refuses the %s file with the cause, and changes nothing', async (_, file, cause) => {
  const before = (await server.get(MODEL)).text;
  const { status, body } = await server.admin('PUT', MODEL, file());
  expect([status, body.detail]).toEqual([422, expect.stringMatching(cause)]);
  expect((await server.get(MODEL)).text).toBe(before);
  expect(existsSync(server.store)).toBe(false);
});

test('stops a file that hangs, and serves meanwhile', async () => {
  const impatient = await startServer({ args: ['--trial-seconds', '3'] });
  const upload = impatient.admin('PUT', MODEL, hangingModel());
  expect((await impatient.post(`${MODEL}/predict`, { text: 'a' })).status).toBe(200);
  expect((await upload).body).toMatchObject({ status: 422, detail: expect.stringMatching(/within 3 s/) });
  await impatient.stop();
});

function beginUpload(token: string, headers: object) {
  const upload = request(server.url + MODEL, {
    method: 'PUT',
    headers: { authorization: `Bearer ${token}`, ...headers },
  });
  upload.on('error', () => {}).flushHeaders();
  return upload;
}

test.each([
  ['wrong', 1000, 401],
  [ADMIN_TOKEN, 2 ** 30 + 1, 413],
])('the token "%s" with %i bytes gets %i before any of the body', async (token, bytes, status) => {
  const upload = beginUpload(token, { 'content-length': bytes, expect: '100-continue' });
  let invited = false;
  upload.on('continue', () => (invited = true));
  const [response] = await once(upload, 'response');
  expect([response.statusCode, invited]).toEqual([status, false]);
  upload.destroy();
});

test('an upload that breaks off leaves nothing, and one that waits for 100 Continue works', async () => {
  const broken = beginUpload(ADMIN_TOKEN, { 'content-length': 1e6, expect: '100-continue' });
  await once(broken, 'continue');
  broken.write(tinyModel({ seed: 2 }), () => broken.destroy());
  await eventually(() => server.logs.some(({ status }) => status === 499));
  expect(existsSync(server.store)).toBe(false);

  const whole = beginUpload(ADMIN_TOKEN, { expect: '100-continue' });
  await once(whole, 'continue');
  const [response] = await once(whole.end(tinyModel({ seed: 2 })), 'response');
  expect(response.resume().statusCode).toBe(201);
});

test('with no admin token set, every change is refused', async () => {
  const closed = await startServer({ env: { PRIORLENS_ADMIN_TOKEN: '' } });
  const answers = await Promise.all([
    closed.call('PUT', MODEL, tinyModel()),
    closed.admin('DELETE', MODEL),
    closed.admin('POST', `${MODEL}/rollback`),
    closed.admin('GET', '/v1/feedback'),
  ]);
  await closed.stop();
  expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
});
