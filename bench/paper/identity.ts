import type { Model } from '../../core/index.js';
import { markdownTable } from '../docs.js';
import { classification, fairness, meanAttributions, onlyRows, rowsWithAny, scoresOf } from './figures.js';
import { IDENTITY_WORDS } from './published.js';
import { METHODS } from './runs.js';
import { measure, overSeeds, type Sections, type Study } from './study.js';
import { censored, table } from './table.js';

async function neighborsOf(model: Model, word: string): Promise<string> {
  const words = (await model.neighbors(word, 10)).map((neighbor) => neighbor.word);
  const results = await model.predict(words);
  return words.map((each, index) => (results[index].labels.length > 0 ? censored(each) : each)).join(', ');
}

async function neighborsTable({ runs }: Study): Promise<string> {
  const words = IDENTITY_WORDS.slice(0, 2);
  const rows = [];
  for (const method of METHODS) {
    const cells = await measure(runs.method(method, 1), (model) =>
      Promise.all(words.map((word) => neighborsOf(model, word))),
    );
    rows.push([method, ...cells]);
  }
  return markdownTable(['', ...words], rows);
}

/** Tables 2 and 4 to 7: the identity prior against other ways to remove bias. */
export async function identitySections(study: Study): Promise<Sections> {
  const { runs, test, templates, identityTerms } = study;
  const withIdentity = onlyRows(test, rowsWithAny(test, identityTerms));
  const results = await overSeeds(
    study,
    METHODS,
    (method, seed) => runs.method(method, seed),
    async (model) => {
      const scores = await scoresOf(model, test);
      return {
        whole: classification(scores, test),
        identity: classification(scores, withIdentity),
        templates: await fairness(model, templates, identityTerms),
        attributions: await meanAttributions(model, test, IDENTITY_WORDS),
      };
    },
  );
  return {
    whole: table('whole', METHODS, results),
    identity: table('identity', METHODS, results),
    templates: table('templates', METHODS, results),
    attributions: table('attributions', METHODS, results),
    neighbors: await neighborsTable(study),
  };
}
