import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { parse, YAMLError } from 'yaml';
import { InputError } from '../core/errors.js';
import { SHIPPED_MODELS } from '../core/shipped.js';
import { parseRecipe, RETARGET_LISTS, type Recipe, type RecipeInput } from './recipe.js';

export interface RecipeFileOptions {
  /** The folder of the recipe's data, dev, embeddings and lexicon. Default: the recipe's own. */
  dataDir?: string;
  /** Used when the recipe names no data. */
  data?: RecipeInput['data'];
}

/** Reads a YAML or JSON recipe, and resolves its paths. Term lists and `from` sit beside the recipe. */
export async function readRecipe(path: string, options: RecipeFileOptions = {}): Promise<Recipe> {
  let written: Partial<RecipeInput> | null;
  try {
    written = parse(await readFile(path, 'utf8'));
  } catch (error) {
    throw error instanceof YAMLError ? new InputError(`${path}: ${error.message}`) : error;
  }
  if (!written) throw new InputError(`The recipe ${path} is empty.`);
  const recipe = parseRecipe({ data: options.data, ...written });
  const beside = <T>(terms: T | string): T | string =>
    typeof terms === 'string' ? resolve(dirname(path), terms) : terms;
  const inData = (file: string): string => resolve(options.dataDir ?? dirname(path), file);

  for (const source of [...(written.data ? recipe.data : []), ...recipe.dev]) {
    source.file = inData(source.file);
    if (source.teacher) source.teacher.file = inData(source.teacher.file);
  }
  for (const list of [...recipe.priors, ...(recipe.importance ? [recipe.importance] : [])])
    list.terms = beside(list.terms);
  if (recipe.retarget) {
    const { retarget } = recipe;
    for (const list of RETARGET_LISTS) retarget[list] &&= beside(retarget[list]);
    retarget.kind = retarget.kind.map(inData);
  }
  recipe.replace &&= beside(recipe.replace);
  recipe.embeddings &&= inData(recipe.embeddings);
  recipe.lexicon &&= inData(recipe.lexicon);
  if (recipe.from && !SHIPPED_MODELS.includes(recipe.from)) recipe.from = beside(recipe.from);
  return recipe;
}
