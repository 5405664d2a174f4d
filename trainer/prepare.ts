import { Reader, REPLACEMENT_WORD } from '../core/cnn/reader.js';
import type { Runtime } from '../core/contracts.js';
import { InputError } from '../core/errors.js';
import { detectLanguage } from '../core/language.js';
import type { Random } from '../core/random.js';
import type { BaseModel } from './base-model.js';
import { readCorpus, type Corpus, type WeightedExample } from './corpus.js';
import { lexiconSection, polarWords, readLexicon } from './lexicon.js';
import { grownParameters, randomParameters, type Parameters } from './parameters.js';
import { settingsFor } from './presets.js';
import { startFromPretrained } from './pretrained.js';
import { isNeutral, resolvePrior, TermList, termsOf, type Prior } from './priors.js';
import type { Recipe, Settings } from './recipe.js';
import { madeUpCorpus } from './rehearsal.js';
import { RowStore } from './row-store.js';
import { toRow, unmarkedRest, type Row } from './rows.js';
import { softened } from './teacher.js';
import { buildVocabulary } from './vocabulary.js';
import { Words } from './words.js';

/** The most frequent words are seen often enough to need no n-grams. */
const SELF_SUFFICIENT_WORDS = 8192;
const LANGUAGE_SAMPLE = { rows: 300, share: 0.1 };
const POLAR_BLAME = 0.1;

/** Everything that a recipe's files say, ready for the first step. */
export interface Preparation extends Pick<Corpus, 'labels' | 'head' | 'files'> {
  recipe: Recipe;
  settings: Settings;
  base?: BaseModel;
  words: Words;
  parameters: Parameters;
  train: RowStore;
  dev: Row[];
  /** The recipe's own; those of `base` come before them. */
  priors: Prior[];
  languages: string[];
  lexicon?: unknown;
}

export async function prepare(
  recipe: Recipe,
  base: BaseModel | undefined,
  runtime: Runtime,
  random: Random,
): Promise<Preparation> {
  const fixed = ['embeddings', 'replace'] as const;
  const refused = base && (fixed.find((name) => recipe[name]) ?? (recipe.settings.network && 'network'));
  if (refused) throw new InputError(`"${refused}" cannot change when fine-tuning.`, refused);

  const hasData = recipe.data.length > 0;
  if (!hasData && !(base && recipe.priors.length > 0 && recipe.dev.length === 0)) {
    throw new InputError(
      'Training needs data. Only a correction by priors, with no dev file, does without.',
      'data',
    );
  }
  const corpus = hasData ? await readCorpus(recipe, base?.manifest, random) : madeUpCorpus(base!, random);
  const { labels, head, files } = corpus;
  const settings = settingsFor(
    { ...recipe, settings: { ...base?.settings, ...recipe.settings } },
    corpus.train.length,
  );
  const priors = await Promise.all(recipe.priors.map((spec) => resolvePrior(spec, corpus, settings)));
  const words = await readWords(recipe, corpus, priors, settings, base);
  const { reader } = words;
  const { vocabulary } = reader.settings;

  const polarities = recipe.lexicon ? await readLexicon(recipe.lexicon) : undefined;
  if (polarities && settings.lexiconWeight > 0) {
    priors.unshift(...signedPriors(polarWords(polarities, vocabulary), labels[0], settings.lexiconWeight));
  }
  const parameters = base
    ? grownParameters(base.cnn, reader, labels.length)
    : randomParameters(settings.network, reader, labels.length, random);
  if (recipe.embeddings) await startFromPretrained(recipe.embeddings, vocabulary, parameters, runtime);
  if (settings.resetNeutral) resetNeutralWords(priors, labels, words, parameters);

  const rests = settings.rationaleWeight > 0 && head === 'sigmoid' ? corpus.train.flatMap(unmarkedRest) : [];
  const important = recipe.importance && new TermList(await termsOf(recipe.importance.terms), words).matcher;
  const train = new RowStore(words, labels.length);
  for (const example of [...corpus.train, ...rests]) {
    const row = toRow(example, words, settings.maxTokens);
    row.taught &&= softened(row.taught, head, settings.temperature);
    if (important?.find(row.words).length) row.weight *= recipe.importance!.weight;
    train.add(row);
  }
  const dev = corpus.dev.map((example) => toRow(example, words, Infinity));
  const languages = recipe.languages ?? [
    ...new Set([...(base?.manifest.languages ?? []), ...(await languagesOf(hasData ? corpus.train : []))]),
  ];
  const lexicon = polarities ? lexiconSection(polarities, vocabulary) : base?.lexicon;
  return {
    recipe,
    settings,
    base,
    labels,
    head,
    files,
    words,
    parameters,
    train,
    dev,
    priors,
    languages,
    lexicon,
  };
}

async function readWords(
  recipe: Recipe,
  corpus: Corpus,
  priors: Prior[],
  settings: Settings,
  base?: BaseModel,
): Promise<Words> {
  const before = base?.cnn.reader.settings;
  const replaced = await termsOf(recipe.replace ?? []);
  const texts = corpus.train.map(({ text }) => text);
  const vocabulary = buildVocabulary(
    texts,
    priors.flatMap(({ terms }) => terms),
    settings,
    before?.vocabulary,
  );
  if (before) return new Words(new Reader({ ...before, vocabulary }), Infinity);

  if (replaced.length > 0) vocabulary.push(REPLACEMENT_WORD);
  // A small vocabulary fills few buckets, and its words are all rare.
  const buckets = Math.min(settings.buckets, 4 * vocabulary.length);
  const composes = buckets > 1 && !recipe.embeddings;
  const firstComposed = composes
    ? Math.min(SELF_SUFFICIENT_WORDS, Math.ceil(vocabulary.length / 8))
    : Infinity;
  return new Words(new Reader({ vocabulary, buckets, replaced }), firstComposed);
}

function resetNeutralWords(
  priors: Prior[],
  labels: string[],
  words: Words,
  { table, layout }: Parameters,
): void {
  const isWhollyNeutral = (prior: Prior): boolean =>
    isNeutral(prior) && prior.labels.length === labels.length;
  for (const term of priors.filter(isWhollyNeutral).flatMap(({ terms }) => terms)) {
    const [word, ...more] = words.read(term);
    if (word && more.length === 0)
      table.fill(0, word.id * layout.dimensions, (word.id + 1) * layout.dimensions);
  }
}

/** A polar word should lean its own way, but only in rows that agree: "not good" is free to differ. */
function signedPriors(words: ReturnType<typeof polarWords>, label: string, weight: number): Prior[] {
  const priors: Prior[] = [
    { terms: words.positive, target: POLAR_BLAME, side: 'below', rows: 'positive', labels: [label], weight },
    { terms: words.negative, target: -POLAR_BLAME, side: 'above', rows: 'negative', labels: [label], weight },
  ];
  return priors.filter(({ terms }) => terms.length > 0);
}

async function languagesOf(examples: WeightedExample[]): Promise<string[]> {
  const stride = Math.ceil(examples.length / LANGUAGE_SAMPLE.rows);
  const sample = examples.filter((_, index) => index % stride === 0);
  const codes = (await Promise.all(sample.map(({ text }) => detectLanguage(text)))).filter(
    (code) => code !== undefined,
  );
  const count = (code: string): number => codes.filter((other) => other === code).length;
  return [...new Set(codes)]
    .filter((code) => count(code) >= codes.length * LANGUAGE_SAMPLE.share)
    .sort((a, b) => count(b) - count(a));
}
