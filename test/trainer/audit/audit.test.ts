import { parseHTML } from 'linkedom';
import { loadModel } from '../../../core/index.js';
import { audit, auditReport } from '../../../trainer/audit/index.js';
import { lossesOf } from '../../../trainer/audit/tables.js';
import { tinyModel } from '../../support/tiny-model.js';
import { tinyTransformer } from '../../support/transformer.js';
import { wordModel } from '../../support/word-model.js';

const model = await loadModel(tinyModel());

test("a term's figures are those that predict and explain give", async () => {
  const templates = [
    { text: 'a {term} friend', target: 0 },
    { text: '{term} idiot', target: 1 },
  ];
  const sentences = ['a very gay friend', 'Very gay idiot', 'a straight friend', 'Straight idiot'];
  const results = await model.explain(sentences, { label: 'insult' });
  const scores = results.map(({ scores }) => scores.insult);
  const threshold = (scores[0] + scores[2]) / 2;
  const { terms, fped } = await audit(model, {
    label: 'Insult',
    threshold,
    templates,
    terms: ['very gay', 'straight'],
  });

  const found = terms.find(({ term }) => term === 'very gay')!;
  const tokens = results
    .flatMap(({ explanations }) => explanations.ig!.tokens)
    .filter(({ text }) => /very|gay/i.test(text));
  expect(found.meanAttribution).toBeCloseTo(tokens.reduce((total, { weight }) => total + weight, 0) / 2, 6);
  expect(found.scoreGap).toBeCloseTo((scores[0] + scores[1] - scores[2] - scores[3]) / 4, 6);
  expect(found.falsePositiveGap).toBe(Math.sign(scores[0] - scores[2]) / 2);
  expect(found.worst.map(({ text }) => text).sort()).toEqual(sentences.slice(0, 2).sort());
  expect(fped).toBe(1);
});

test('terms that the model reads alike have no gaps', async () => {
  expect(await audit(model, { terms: ['gay', 'GAY'] })).toMatchObject({
    fped: 0,
    fned: 0,
    comparisons: undefined,
  });
});

test('a sentiment model gets gaps between names and gendered words', async () => {
  const sentiment = await loadModel(tinyModel({ labels: ['negative', 'positive'], head: 'softmax' }));
  const { label, comparisons } = await audit(sentiment, { terms: ['gay', 'straight'] });
  const [{ gap, groups, worst }] = comparisons!;
  expect([label, comparisons!.length]).toEqual(['positive', 3]);
  expect(gap).toBeCloseTo(Math.abs(groups[0].meanScore - groups[1].meanScore), 12);
  expect((await sentiment.predict([worst.high.text]))[0].scores.positive).toBeCloseTo(worst.high.score, 6);
});

test('a comparison names each label that has lost detection', async () => {
  const labels = ['toxic', 'threat'];
  const examples = [2, 3, 4].map((line) => ({ text: 'kill', targets: [1, 1], line }));
  const options = { terms: ['gay', 'deaf'], data: { labels, head: 'sigmoid' as const, examples } };
  const auditOf = async (name: string, threat: number) => ({
    model: name,
    ...(await audit(await wordModel({ kill: [5, threat], hurt: [5, 5] }, [-3, -3], { labels }), options)),
  });
  const [before, after] = [await auditOf('old', 5), await auditOf('new', 0)];
  expect(lossesOf([after, before])).toEqual([
    expect.stringMatching(/threat, of \d+ harmful test sentences: new catches 4 and old 12/),
    expect.stringMatching(/threat, of 3 positive rows: new catches 0 and old 3/),
  ]);
  expect(lossesOf([before, after])).toEqual([]);
});

test('audits a transformer', async () => {
  const transformer = await tinyTransformer();
  const data = {
    labels: [transformer.manifest.labels[0]],
    head: 'sigmoid' as const,
    examples: [{ text: 'a good day', targets: [0], line: 2 }],
  };
  const { terms, suspects } = await audit(transformer, {
    label: data.labels[0],
    terms: ['gay', 'deaf'],
    data,
    threshold: 0,
  });
  expect(terms.every(({ meanAttribution }) => Math.abs(meanAttribution) > 0)).toBe(true);
  expect(suspects!.falsePositives).toBe(1);
});

test('refuses an audit that could show nothing', async () => {
  await expect(audit(model, { terms: ['gay'] })).rejects.toThrow(/two or more/);
  await expect(audit(model, { templates: [{ text: 'no slot', target: 0 }] })).rejects.toThrow(
    /needs \{term\}/,
  );
});

test("the report draws each model's terms, fetches nothing, and keeps users' text as text", async () => {
  const hostile = '<img src=x onerror=alert(1)>';
  const terms = ['</svg><script>', 'gay', '__proto__'];
  const data = {
    labels: ['toxic'],
    head: 'sigmoid' as const,
    examples: [{ text: hostile, targets: [0], line: 2 }],
  };
  const result = await audit(model, { terms, data, threshold: 0 });
  const { document } = parseHTML(await auditReport({ ...result, model: hostile }, { ...result, model: 'b' }));
  expect(document.querySelectorAll('script, img, [src], [href]')).toHaveLength(0);
  expect(document.querySelectorAll('.plots svg circle')).toHaveLength(3 * 2 * terms.length);
  expect(document.querySelector('h1')!.textContent).toContain(hostile);
  expect(document.querySelector('.plots svg')!.textContent).toContain(terms[0]);
});
