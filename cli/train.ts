import { Command, Option } from 'commander';
import { InputError } from '../core/errors.js';
import type { TrainOptions } from '../trainer/index.js';
import { readRecipe } from '../trainer/recipe-file.js';
import type { RecipeInput, Source } from '../trainer/recipe.js';
import { checkNotInput } from './answers/output.js';
import { commaList, decimal, deviceOption, integer, repeated } from './options.js';
import { correctionNotes } from './reports/correction.js';
import { printable } from './terminal.js';
import { trainingProgress } from './train-progress.js';

const INTERRUPTED = 130;

type RecipeFlags = Pick<
  RecipeInput,
  'labels' | 'textColumn' | 'preset' | 'seed' | 'from' | 'embeddings' | 'lexicon' | 'replace'
>;

interface Flags extends RecipeFlags, Pick<TrainOptions, 'backend' | 'device' | 'threads'> {
  out: string;
  data?: string[];
  dev?: string[];
  config?: string;
  dataDir?: string;
  epochs?: number;
  neutral?: string[];
  emphasize?: string[];
  importance?: string;
  priorWeight?: number[];
}

export const command = new Command('train')
  .description('train a model, or correct one, with attribution priors')
  .option('--data <file>', 'labelled rows; repeat for several files', repeated)
  .option(
    '--dev <file>',
    'rows that choose the epoch, calibration and thresholds (default: a tenth of the data)',
    repeated,
  )
  .option(
    '--labels <names>',
    'the label columns, with commas between them; column=label renames one',
    commaList,
  )
  .option('--text-column <name>', 'the column that holds the text')
  .option('--neutral <file>', 'terms that must never be blamed (target 0)', repeated)
  .option('--emphasize <file>', 'terms that should carry the blame (target 1)', repeated)
  .option(
    '--prior-weight <weights>',
    "the priors' lambda; several, with commas, are searched on dev",
    (value) => commaList(value).map(decimal(1e-9)),
  )
  .option('--from <model>', 'fine-tune this model: a shipped name or a file')
  .option('--config <recipe>', 'a YAML or JSON recipe; other options override it')
  .option('--data-dir <folder>', "where the recipe's data files are (default: beside it)")
  .addOption(new Option('--preset <name>', 'network and settings').choices(['default', 'paper']))
  .option('--epochs <count>', 'passes over the data', integer(1))
  .option('--seed <number>', 'the same seed gives the same model (default: 1)', integer(0, 2 ** 31 - 1))
  .option('--embeddings <path>', "start from an encoder's ONNX export, or a GloVe or fastText text file")
  .option('--lexicon <file>', 'SentiWordNet 3.0: keeps polarities in the model')
  .option('--importance <file>', 'weigh rows with these terms ten times')
  .option('--replace <file>', 'read all of these terms as one placeholder')
  .addOption(
    new Option('--backend <name>', 'native needs @tensorflow/tfjs-node-gpu').choices(['default', 'native']),
  )
  .addOption(deviceOption())
  .option('--threads <count>', 'threads for the matrix products', integer(1, 256))
  .requiredOption('--out <file>', 'the model file to write')
  .action(run);

async function optionsFrom(flags: Flags): Promise<TrainOptions> {
  const { config, dataDir, epochs, neutral = [], emphasize = [], importance, priorWeight, ...direct } = flags;
  if (!config && !flags.data && !flags.from)
    throw new InputError(
      'Name the training data with --data, a recipe with --config, or a model with --from.',
    );
  const recipe: RecipeInput = config ? await readRecipe(config, { dataDir, data: flags.data }) : {};
  const priors = [
    ...(recipe.priors ?? []),
    ...neutral.map((terms) => ({ terms, target: 0 })),
    ...emphasize.map((terms) => ({ terms, target: 1 })),
  ];
  return {
    ...recipe,
    ...direct,
    priors: priorWeight ? priors.map((prior) => ({ ...prior, weight: priorWeight[0] })) : priors,
    importance: importance ? { terms: importance } : recipe.importance,
    settings: { ...recipe.settings, ...(epochs && { epochs }) },
  };
}

async function run(flags: Flags): Promise<void> {
  const options = await optionsFrom(flags);
  const sources = [...(options.data ?? []), ...(options.dev ?? [])].map((source) =>
    typeof source === 'string' ? source : (source as Source).file,
  );
  checkNotInput(flags.out, [...sources, ...(flags.neutral ?? []), ...(flags.emphasize ?? []), flags.config]);
  const { searchPriorWeight, train } = await import('../trainer/index.js');
  // Read now, since --out may replace the starting model.
  const notes = options.from ? await correctionNotes(options.from, options.priors ?? []) : undefined;
  const { stop, ...progress } = trainingProgress();
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interruption.abort());
  Object.assign(options, progress, { signal: interruption.signal });

  const weights = flags.priorWeight ?? [];
  const training =
    weights.length > 1
      ? searchPriorWeight(options, weights, ({ weight, f1 }) =>
          console.error(`weight ${weight}: dev F1 ${f1.toFixed(4)}`),
        )
      : train(options);
  const trained = await training.finally(stop);
  const chosen = 'weight' in trained ? ` with weight ${trained.weight}` : '';
  const ending = interruption.signal.aborted ? 'Interrupted. ' : '';
  console.error(`${ending}${printable(flags.out)} holds epoch ${trained.best.epoch}${chosen}.`);
  if (interruption.signal.aborted) process.exitCode = INTERRUPTED;
  for (const note of notes?.(trained) ?? []) console.error(note);
}
