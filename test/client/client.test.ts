import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { createClient, uploadModel } from '../../client/index.js';
import { spec } from '../support/openapi.js';
import { ADMIN_TOKEN, startServer } from '../support/server.js';
import { tinyModel } from '../support/tiny-model.js';

test('client/schema.ts is what `npm run generate` makes of openapi.yaml', () => {
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  const [program, ...args] = scripts.generate.replace(/ -o \S+/, '').split(' ');
  const generated = execFileSync(process.execPath, [`node_modules/${program}/bin/cli.js`, ...args]);
  expect(readFileSync('client/schema.ts', 'utf8')).toBe(String(generated));
});

test('the schemas of openapi.yaml are sound JSON Schema', () => {
  const ajv = new Ajv2020();
  for (const [name, schema] of Object.entries<any>(spec.components.schemas)) {
    expect([name, ajv.validateSchema(schema)]).toEqual([name, true]);
  }
});

test('uploads, explains and reports problems', async () => {
  const server = await startServer();
  const client = createClient({ baseUrl: server.url, token: ADMIN_TOKEN });
  const uploaded = await uploadModel(client, 'forum', new Blob([tinyModel({ labels: ['rude'] })]));
  const explain = (label: string) =>
    client.POST('/v1/models/{name}/explain', {
      params: { path: { name: 'forum' } },
      body: { text: 'you idiot', label },
    });
  const [{ data }, { error }] = [await explain('rude'), await explain('toxic')];
  await server.stop();
  expect(data!.model).toEqual(uploaded.data);
  expect(data!.results[0].explanations.ig!.tokens.map(({ text }) => text)).toEqual(['you', 'idiot']);
  expect(error).toMatchObject({ status: 422, field: 'label' });
});
