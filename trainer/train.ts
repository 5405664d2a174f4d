import { access, constants, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Runtime } from '../core/contracts.js';
import { InputError } from '../core/errors.js';
import { resolveDevice, type DeviceChoice } from '../core/onnx/session.js';
import { Random } from '../core/random.js';
import { assess, type Assessment } from './assessment.js';
import { Augmenter } from './augment.js';
import { selectTensorFlow, type BackendName } from './backends/index.js';
import { openBaseModel } from './base-model.js';
import { exportModel } from './export.js';
import { Learner } from './learner.js';
import { prepare, type Preparation } from './prepare.js';
import { Priors } from './priors.js';
import { parseRecipe, type RecipeInput } from './recipe.js';
import { Rehearsal } from './rehearsal.js';
import { Retargeting } from './retarget.js';

const MAX_THREADS = 8;
const DEV_CONTEXTS = 256;
const WARM_UP_SHARE = 0.03;

export interface EpochReport extends Pick<Assessment, 'metrics'> {
  epoch: number;
  trainLoss: number;
  devLoss: number;
  /** The time of the epoch's steps, without the dev figures and the export. */
  seconds: number;
  isBest: boolean;
}

export interface TrainOptions extends RecipeInput {
  /** Replaced, whole, after each epoch that is the best so far. */
  out?: string;
  backend?: BackendName;
  device?: DeviceChoice;
  threads?: number;
  /** Ends training after the current step, with the best model so far. */
  signal?: AbortSignal;
  onStep?: (progress: { epoch: number; epochs: number; step: number; steps: number; loss: number }) => void;
  onEpoch?: (report: EpochReport) => void;
}

export interface Trained {
  /** The model file of the best epoch. */
  bytes: Uint8Array;
  best: EpochReport;
  epochs: EpochReport[];
}

/**
 * @example
 * await train({ data: ['comments.csv'], priors: [{ terms: ['gay', 'muslim'] }], out: 'model.onnx' });
 */
export async function train(options: TrainOptions): Promise<Trained> {
  const { out, backend = 'default', device = 'auto', threads, signal, onStep, onEpoch, ...input } = options;
  const recipe = parseRecipe(input);
  if (out !== undefined) await checkWritable(out);
  await selectTensorFlow(backend);
  const runtime: Runtime = {
    device: await resolveDevice(device),
    threads: threads ?? Math.min(MAX_THREADS, availableParallelism()),
  };
  const random = new Random(recipe.seed);
  const base = recipe.from === undefined ? undefined : await openBaseModel(recipe.from);
  let learner: Learner | undefined;
  try {
    const preparation = await prepare(recipe, base, runtime, random);
    const { parameters, head, labels, words, settings } = preparation;
    const priors = new Priors(
      [...(base?.priors ?? []), ...preparation.priors],
      labels,
      words,
      settings.rationaleWeight,
    );
    const newLabels = base && labels.length - base.manifest.labels.length;
    const setup = { parameters, kind: head, labels, newLabels, priors, words, settings, random };
    learner = await Learner.open(setup, backend, runtime);
    return await runEpochs(learner, preparation, priors, random, { out, signal, onStep, onEpoch });
  } finally {
    await Promise.all([learner?.release(), base?.network.release()]);
  }
}

export async function checkWritable(out: string): Promise<void> {
  const isFolder = (await stat(out).catch(() => undefined))?.isDirectory();
  if (isFolder || out === '')
    throw new InputError(`"${out}" is a folder. Name the model file to write.`, 'out');
  await access(dirname(out), constants.W_OK).catch(() => {
    throw new InputError(`Cannot write ${out}: its folder is missing or read-only.`, 'out');
  });
}

async function openRehearsal(
  preparation: Preparation,
  priors: Priors,
  random: Random,
): Promise<Rehearsal | undefined> {
  const { base, settings, words, labels } = preparation;
  if (!base || settings.rehearsal === 0) return undefined;
  const lists = priors.lists.map(({ list }) => list);
  const [kept, changed] = [lists.slice(0, base.priors.length), lists.slice(base.priors.length)];
  return Rehearsal.open(base, words, labels.length, { kept, changed }, random);
}

async function runEpochs(
  learner: Learner,
  preparation: Preparation,
  priors: Priors,
  random: Random,
  { out, signal, onStep, onEpoch }: Pick<TrainOptions, 'out' | 'signal' | 'onStep' | 'onEpoch'>,
): Promise<Trained> {
  const { settings, train: rows, words, labels, recipe } = preparation;
  const { epochs, batchSize, schedule, patience } = settings;
  const rehearsal = await openRehearsal(preparation, priors, random);
  const augmenter = new Augmenter(rows, priors, words, settings, random);
  const retargeting = recipe.retarget && (await Retargeting.open(recipe.retarget, rows, labels, words));
  const devContexts = augmenter.contexts(settings.contexts > 0 ? DEV_CONTEXTS : 0);
  const steps = Math.ceil(rows.length / batchSize);
  const order = Int32Array.from({ length: rows.length }, (_, index) => index);
  const reports: EpochReport[] = [];
  let trained: Trained | undefined;

  for (let epoch = 1; epoch <= Math.min(epochs, (trained?.best.epoch ?? 0) + patience); epoch++) {
    const started = performance.now();
    let total = 0;
    random.shuffle(order);
    for (let step = 0; step < steps && !signal?.aborted; step++) {
      const drawn = order.subarray(step * batchSize, (step + 1) * batchSize);
      const real = Array.from(drawn, (index) => augmenter.vary(rows.at(index)));
      const labelled = (await rehearsal?.extend(real, Math.round(real.length * settings.rehearsal))) ?? real;
      const done = ((epoch - 1) * steps + step + 0.5) / (epochs * steps);
      const pace = schedule === 'falling' ? Math.min(done / WARM_UP_SHARE, 1 - done) : 1;
      const madeUp = [...augmenter.madeUpRows(), ...(retargeting?.rows(random) ?? [])];
      total += await learner.step([...labelled, ...madeUp], pace);
      onStep?.({ epoch, epochs, step: step + 1, steps, loss: total / (step + 1) });
    }
    if (signal?.aborted) break;

    const seconds = (performance.now() - started) / 1000;
    const assessment = await assess(learner, preparation, devContexts);
    const isBest = !trained || assessment.loss < trained.best.devLoss;
    const report = {
      epoch,
      trainLoss: total / steps,
      devLoss: assessment.loss,
      metrics: assessment.metrics,
      seconds,
      isBest,
    };
    reports.push(report);
    if (isBest) {
      trained = { bytes: exportModel(learner, preparation, assessment), best: report, epochs: reports };
      if (out !== undefined) await writeFileAtomic(out, Buffer.from(trained.bytes));
    }
    onEpoch?.(report);
  }
  if (!trained)
    throw new InputError('Training was stopped before its first epoch ended, so no model was written.');
  return trained;
}
