import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pack } from '../../../core/transformer/pack.js';
import { startServer, type TestServer } from '../../support/server.js';
import { exportOf, scratchExports, TOXICITY_MAP } from '../../support/transformer.js';

const text = 'you are a worthless idiot!';
const WORDS = ['you', 'are', 'a', 'worthless', 'idiot', '!'];
const wordsOf = (explanation: any) => explanation.tokens.map((token: any) => token.text);

describe('over HTTP', () => {
  let server: TestServer;
  const upload = async (name: string, ...[family, options]: Parameters<typeof pack>) =>
    (await server.admin('PUT', `/v1/models/${name}`, (await pack(exportOf(family), options)).bytes)).status;
  beforeAll(async () => (server = await startServer()));
  afterAll(() => server.stop());

  test('an uploaded transformer serves every method, moderation and Perspective', async () => {
    expect(await upload('toxicity', 'bert', { labelMap: TOXICITY_MAP })).toBe(201);
    const methods = ['ig', 'lime', 'cosine', 'counterfactual'];
    const [{ scores, explanations }] = (await server.post('/v1/models/toxicity/explain', { text, methods }))
      .body.results;
    for (const method of methods) expect(wordsOf(explanations[method])).toEqual(WORDS);
    expect((await server.get('/v1/models/toxicity/neighbors?word=soup&limit=3')).body.neighbors).toHaveLength(
      3,
    );

    const policy = { thresholds: { toxic: { review: 0, block: scores.toxic } } };
    expect((await server.post('/v1/moderate', { text, policy })).body.results[0].decision).toBe('block');
    const analyzed = await server.post('/v1alpha1/comments:analyze', {
      comment: { text },
      requestedAttributes: { IDENTITY_ATTACK: {} },
    });
    expect(analyzed.body.attributeScores.IDENTITY_ATTACK.summaryScore.value).toBeCloseTo(
      scores.identity_hate,
      6,
    );
  });

  test('a softmax model is moderated on its flags alone', async () => {
    expect(await upload('classes', 'roberta')).toBe(201);
    expect(Object.keys((await server.get('/v1/models/classes')).body.moderation)).toEqual(['toxic']);
    expect((await server.post('/v1/moderate', { text, policy: { model: 'classes' } })).status).toBe(200);
  });

  test('a quantised one lists its methods, and refuses IG by naming the operator', async () => {
    expect(await upload('small', 'bert', { graph: 'model_quantized.onnx' })).toBe(201);
    const { methods } = (await server.get('/v1/models/small')).body;
    expect(methods).toEqual(['lime', 'cosine', 'counterfactual']);
    expect((await server.post('/v1/models/small/explain', { text, methods })).status).toBe(200);
    const refused = await server.post('/v1/models/small/explain', { text });
    expect([refused.status, refused.body.detail]).toEqual([422, expect.stringContaining('MatMulInteger')]);
  });
});

describe('through the command', () => {
  const dir = scratchExports()('bert');
  const [model, data] = [join(dir, 'packed.onnx'), join(dir, 'rows.csv')];
  const run = (...args: string[]) =>
    JSON.parse(
      execFileSync(process.execPath, ['dist/cli/main.js', ...args, '--model', model, '--json'], {
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    );
  beforeAll(async () => writeFileSync(model, (await pack(dir, { labelMap: TOXICITY_MAP })).bytes));

  test('explain', () => {
    expect(wordsOf(run('explain', text).explanations.ig)).toEqual(WORDS);
  });

  test('evaluate', () => {
    writeFileSync(data, `text,toxic\n${text},1\nI love this movie,0\n`);
    expect(run('evaluate', '--data', data).rows).toBe(2);
  });
});
