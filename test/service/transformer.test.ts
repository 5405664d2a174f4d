import { loadModel } from '../../core/index.js';
import { pack } from '../../core/transformer/pack.js';
import { expectToMatchSchema } from '../support/openapi.js';
import { startServer } from '../support/server.js';

test('a transformer is uploaded, served and moderated with, on a worker of its own', async () => {
  const { bytes: file } = await pack('test/core/transformer/fixtures/distilbert', {
    labelMap: { NEGATIVE: 'toxic' },
  });
  const model = await loadModel(file);
  const server = await startServer({ args: ['--threads', '1'], models: { local: file } });
  try {
    expect((await server.admin('PUT', '/v1/models/bert', file)).status).toBe(201);
    expect(await server.metric('priorlens_workers{pool="heavy"}')).toBe(1);

    const texts = ['you are an idiot', '', 'a fine day'];
    const { body } = await server.post('/v1/models/bert/explain', { texts, methods: ['ig', 'lime'] });
    expectToMatchSchema('ExplainReply', body);
    expect(body.results).toEqual(await model.explain(texts, { methods: ['ig', 'lime'] }));

    const moderated = await server.post('/v1/moderate', {
      text: 'try z0rbo',
      policy: { model: 'bert', block: ['zorbo'] },
    });
    expect(moderated.body.results[0]).toMatchObject({
      decision: 'block',
      redacted: expect.stringMatching(/\*{5}$/),
    });
  } finally {
    await server.stop();
  }
});
