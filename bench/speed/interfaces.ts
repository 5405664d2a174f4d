import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { loadModel, type Method } from '../../core/index.js';
import { MAX_TEXT_BYTES } from '../../core/limits.js';
import { PACKAGE_ROOT } from '../../core/shipped.js';
import { moderate } from '../../service/moderation/index.js';
import { markdownTable } from '../docs.js';
import { requestRate } from './http.js';
import { chunks } from '../../core/collections.js';
import {
  cutTo,
  figure,
  milliseconds,
  MODEL,
  ROUTE,
  secondsEach,
  withServer,
  type Setting,
} from './setting.js';

const FEATURES = ['predict', 'ig', 'cosine', 'counterfactual', 'lime', 'moderate'] as const;
const SECONDS = 0.6;
const COMMAND_SECONDS = 2;

/** Texts just under the limit, each of different comments. */
function longTexts({ comments }: Setting): string[] {
  return chunks(comments, 500).map((part) =>
    Buffer.from(part.join('\n')).toString('utf8', 0, MAX_TEXT_BYTES - 4),
  );
}

function commandSeconds(feature: string, texts: string[]): number {
  const verb = ['predict', 'moderate'].includes(feature) ? [feature] : ['explain', '--method', feature];
  const input = texts.map((text) => `${JSON.stringify({ text })}\n`).join('');
  const started = performance.now();
  const { status } = spawnSync(
    process.execPath,
    [join(PACKAGE_ROOT, 'dist/cli/main.js'), ...verb, '--json', '--file', '-'],
    {
      input,
      stdio: ['pipe', 'ignore', 'inherit'],
    },
  );
  if (status !== 0) throw new Error(`priorlens ${verb.join(' ')} failed.`);
  return (performance.now() - started) / 1000;
}

/** The time for one text, with one caller, through each interface. */
export async function interfaces(setting: Setting): Promise<string> {
  const sizes = { 'chat line': cutTo(setting, 8), comment: setting.comments, '100 KB': longTexts(setting) };
  const model = await loadModel(MODEL, { device: 'cpu' });
  const rows: string[][] = [];
  await withServer(2, async ({ url }) => {
    for (const feature of FEATURES) {
      for (const [size, texts] of Object.entries(sizes)) {
        // LIME refuses a text of that many distinct words.
        if (feature === 'lime' && size === '100 KB') continue;
        const methods =
          feature === 'predict' || feature === 'moderate' ? undefined : [feature satisfies Method];
        const path = feature === 'moderate' ? '/v1/moderate' : `${ROUTE}/${methods ? 'explain' : 'predict'}`;
        const bodies = texts.map((text) => ({ text, methods }));
        const http = milliseconds(
          1 / (await requestRate(url, { path, bodies, connections: 1, seconds: 2 * SECONDS })),
        );
        const library = await secondsEach(texts, SECONDS, (text) => {
          if (methods) return model.explain([text], { methods });
          return feature === 'moderate' ? moderate(model, [text]) : model.predict([text]);
        });
        const file = Array.from(
          { length: Math.ceil(COMMAND_SECONDS / library) },
          (_, index) => texts[index % texts.length],
        );
        rows.push([
          feature,
          size,
          milliseconds(library),
          http,
          milliseconds(commandSeconds(feature, file) / file.length),
        ]);
      }
    }
  });
  await model.release();
  return markdownTable(['Feature', 'Text', 'Library', 'HTTP', 'Command, in a file'], rows);
}

export async function start({ comments }: Setting): Promise<string> {
  const started = performance.now();
  const rows = await withServer(2, async (server) => {
    await server.post(`${ROUTE}/explain`, { text: comments[0] });
    const ready = (performance.now() - started) / 1000;
    const megabytes = (): string =>
      `${figure(Number(execFileSync('ps', ['-o', 'rss=', '-p', `${server.child.pid}`])) / 1024)} MB`;
    const bodies = chunks(comments, 32).map((texts) => ({ texts }));
    for (const name of [MODEL, 'sentiment']) {
      await requestRate(server.url, {
        path: `/v1/models/${name}/explain`,
        bodies,
        connections: 8,
        seconds: 4,
      });
    }
    return [
      ['`serve`: start to first answer', `${figure(ready)} s`],
      ['`serve`: memory with two workers, after both models have worked flat out', megabytes()],
    ];
  });
  rows.push(['`explain` of one text: start to exit', `${figure(commandSeconds('ig', [comments[0]]))} s`]);
  return markdownTable(['Measure', 'Value'], rows);
}
