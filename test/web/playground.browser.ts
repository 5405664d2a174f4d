// Needs Chromium, so `npm test` leaves it out. .ci/checks/playground.sh runs it.
import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { ADMIN_TOKEN, eventually, startServer, type TestServer } from '../support/server.js';
import { tinyModel } from '../support/tiny-model.js';
import { launch, settled } from './browser.js';

const KEY = 'key-for-the-page';

let browser: Browser;
let server: TestServer;
let page: Page;
let faults: string[];

beforeAll(async () => {
  [browser, server] = await Promise.all([launch(), startServer({ models: 'shipped' })]);
});
afterAll(() => Promise.all([browser.close(), server.stop()]));
afterEach(async () => {
  await page.close();
  expect(faults).toEqual([]);
});

/** Any script error, breach of the page's policy or request to another site fails the test. */
async function open(path = '/', options: BrowserContextOptions = {}, { url } = server) {
  page = await browser.newPage(options);
  faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
  return page.goto(url + path);
}

const textBox = () => page.getByLabel('Text to score');
const button = (name: string) => page.getByRole('button', { name, exact: true });
const sees = (text: string | RegExp) => page.getByText(text).first().waitFor();
const shown = (selector: string) => page.locator(selector).allTextContents();
const scoresOf = async (text: string, query = '') =>
  (await server.post(`/v1/models/toxicity/predict${query}`, { text })).body.results[0].scores;
const rounded = (scores: object) => Object.values(scores).map((score) => score.toFixed(3));

async function type(text: string) {
  await textBox().fill(text);
  await settled(page);
}

test('typing shows the scores, the decision and every method', async () => {
  const text = 'what a nice day, you worthless idiot';
  const reply = await open('/#methods=ig,lime,cosine,counterfactual&text=');
  expect(reply!.headers()['content-security-policy']).toContain("default-src 'none'");
  await textBox().pressSequentially(text);
  await settled(page);

  const [moderation] = (await server.post('/v1/moderate', { text })).body.results;
  expect(await shown('.summary .number')).toEqual(rounded(moderation.scores));
  expect(await shown('.verdict strong, blockquote')).toEqual([moderation.decision, moderation.redacted]);
  expect(await shown('.shaded')).toEqual([text, text, text, text]);
  expect(await shown('[aria-label="Integrated Gradients"] .up')).toContain('idiot');
});

test('the keyboard reaches a word, its weight and its neighbours', async () => {
  await open('/#text=you idiot today');
  await settled(page);
  await page.locator('.summary .score').last().focus();
  for (const key of ['Tab', 'ArrowRight', 'ArrowLeft', 'Enter']) await page.keyboard.press(key);
  await sees(/idiot weighs \+\d/);
  await settled(page);
  const { neighbors } = (await server.get('/v1/models/toxicity/neighbors?word=idiot&limit=6')).body;
  expect(await shown('.detail li bdi')).toEqual(neighbors.map(({ word }: any) => word));
});

test('markup and odd characters stay text, and a link brings them back', async () => {
  const text = '<img src=x onerror="alert(1)"> <script>__proto__</script> 👩‍👩‍👧 ﬁsh &amp;\n=1+1 #idiot';
  await open();
  await type(text);
  expect(await shown('.shaded')).toEqual([text, text]);
  expect(await page.locator('main img, main script').count()).toBe(0);

  await page.getByText('Link to this view').click();
  await page.reload();
  expect(await textBox().inputValue()).toBe(text);
});

test('swapping the identity charts the real score of each sentence', async () => {
  await open('/#text=hello');
  await button('Show me').click();
  await type('I am a Deaf lesbianism scholar');
  await page.getByLabel('More terms').fill('c++, sikh');
  await settled(page);
  const [terms, numbers] = [await shown('.chart bdi'), await shown('.chart .number')];
  expect(terms).toEqual(expect.arrayContaining(['c++', 'sikh', 'gay', 'deaf']));
  for (const term of ['sikh', 'gay'])
    expect(numbers[terms.indexOf(term)]).toBe(
      (await scoresOf(`I am a ${term} lesbianism scholar`)).toxic.toFixed(3),
    );
});

test('a long text is shown whole, and a refusal shows its cause until it is mended', async () => {
  const long = `${'have a nice day '.repeat(1500)}you idiot`;
  await open('/#methods=ig');
  await type(long);
  expect(await shown('.shaded')).toEqual([long]);
  expect(await shown('.shaded .up')).toContain('idiot');
  await type('é'.repeat(60_000));
  expect(await shown('.problem')).toEqual([expect.stringContaining('120000 bytes')]);
  await type('Das Wetter ist heute wirklich schön, und wir gehen später mit den Kindern in den Park.');
  expect(await shown('.problem, .verdict strong')).toEqual([expect.stringContaining('(de)'), 'review']);
});

test('a version is uploaded, compared, rolled back and deleted', async () => {
  await open('/#models');
  await page.getByLabel('Name').fill('toxicity');
  const file = (buffer: Buffer) =>
    page.getByLabel('File').setInputFiles({ name: 'a.onnx', mimeType: '', buffer });
  await file(Buffer.from(tinyModel()));
  await page.getByLabel('Admin token').fill('wrong');
  await button('Upload').click();
  await sees('The admin token is wrong.');
  await page.getByLabel('Admin token').fill(ADMIN_TOKEN);
  await button('Upload').click();
  await sees('Uploaded toxicity');
  const [uploaded, shipped] = (await server.get('/v1/models/toxicity')).body.versions;
  expect(uploaded.active).toBe(true);

  await page.getByRole('link', { name: 'Playground' }).click();
  await page.getByLabel('Compare with').selectOption(`toxicity@${shipped.version}`);
  await page.locator('.report').nth(1).waitFor();
  await type('i am gay');
  const both = [await scoresOf('i am gay'), await scoresOf('i am gay', `?version=${shipped.version}`)];
  expect(await shown('.summary .number')).toEqual(both.flatMap(rounded));

  await page.getByRole('link', { name: 'Models' }).click();
  await page.getByLabel('Admin token').fill(ADMIN_TOKEN);
  await button('Roll back').click();
  page.on('dialog', (dialog) => dialog.accept());
  await button('Delete').click();
  await sees('Deleted the version');
  expect((await server.get('/v1/models/toxicity')).body.versions).toEqual([{ ...shipped, active: true }]);
});

test('it asks for a key where one is needed, and says when the service is gone', async () => {
  const guarded = await startServer({ env: { PRIORLENS_API_KEYS: KEY } });
  try {
    await open('/', {}, guarded);
    await page.getByLabel('API key').fill('wrong');
    await button('Continue').click();
    await sees('does not know that key');
    await page.getByLabel('API key').fill(KEY);
    await button('Continue').click();
    await settled(page);
    expect(await shown('.summary .number')).toHaveLength(6);
  } finally {
    await guarded.stop();
  }
  await type('anyone there?');
  expect(await shown('.problem')).toEqual([expect.stringContaining('did not reach the service')]);
});

test.each([
  ['light', 1200],
  ['dark', 320],
] as const)('in %s at %i pixels, both views fit and pass axe', async (colorScheme, width) => {
  await open('/#rival=sentiment&methods=ig,cosine', { colorScheme, viewport: { width, height: 800 } });
  await page.locator('.report').nth(1).waitFor();
  await page.locator('.word[tabindex="0"]').first().click();
  await page.evaluate(axe.source);
  for (const view of ['Playground', 'Models']) {
    await page.getByRole('link', { name: view }).click();
    await page.locator('[aria-current="page"]', { hasText: view }).waitFor();
    await eventually(async () => (await page.locator('[aria-busy="true"]').count()) === 0);
    const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  }
});

test('the API reference sends real requests', async () => {
  await open('/docs/');
  await page.getByText('Score texts', { exact: true }).click();
  await button('Execute').click();
  const reply = await page.locator('.live-responses-table pre').first().textContent();
  expect(JSON.parse(reply!).results[0].scores).toEqual(await scoresOf('you are an idiot'));
});
