import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { ADMIN_TOKEN, startServer, type TestServer } from '../support/server.js';
import { tinyModel } from '../support/tiny-model.js';
import { run } from './run.js';

let server: TestServer;
beforeAll(async () => void (server = await startServer()));
afterAll(() => server.stop());

function push(content: Uint8Array, token: string, ...args: string[]) {
  const file = `${server.store}-upload.onnx`;
  writeFileSync(file, content);
  const command = [
    'dist/cli/main.js',
    'push',
    file,
    '--name',
    'toxicity',
    '--url',
    `${server.url}/`,
    ...args,
  ];
  return promisify(execFile)(process.execPath, command, { env: { PRIORLENS_ADMIN_TOKEN: token } }).catch(
    (error) => error,
  );
}

test('uploads a file, and activates it unless told not to', async () => {
  const live = await push(tinyModel({ seed: 2 }), ADMIN_TOKEN);
  const staged = await push(tinyModel({ seed: 3 }), ADMIN_TOKEN, '--no-activate');
  const { version, versions } = (await server.get('/v1/models/toxicity')).body;
  expect([live.stdout, staged.stdout]).toEqual([
    `toxicity ${version}\n`,
    `toxicity ${versions[0].version}\n`,
  ]);
  expect(versions[0].active).toBe(false);
});

test('rollback goes back to the version before, and says when there is none', async () => {
  const { versions } = (await server.get('/v1/models/toxicity')).body;
  const rollBack = () =>
    run(['rollback', '--name', 'toxicity', '--url', server.url], {
      env: { PRIORLENS_ADMIN_TOKEN: ADMIN_TOKEN },
    });
  expect((await rollBack()).stdout).toBe(`toxicity ${versions.at(-1).version}\n`);
  expect(await rollBack()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no earlier version'),
  });
});

test.each([
  ['', /Set PRIORLENS_ADMIN_TOKEN/],
  ['wrong', /admin token is wrong/],
  [ADMIN_TOKEN, /not an ONNX file/],
])('fails with the cause, for a large foreign file and the token "%s"', async (token, cause) => {
  expect(await push(Buffer.alloc(30e6, 0xff), token)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(cause),
  });
});
