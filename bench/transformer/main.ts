// Checks packed models against the Python pipeline and Captum, and times them against both.
//   PYTHON=.venv/bin/python node dist/bench/transformer/main.js [--threads N]
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { sum } from '../../core/collections.js';
import { loadModel, type Model } from '../../core/index.js';
import { PACKAGE_ROOT } from '../../core/shipped.js';
import { pack } from '../../core/transformer/pack.js';
import { largestGap, scoreGap, wordWeights, type Reference } from './agreement.js';

const REAL = 'distilbert-sst-2';
const LIMITS = { scores: 1e-4, attributions: 1e-3, speedRatio: 1.5 };
const AGREEMENT_STEPS = 16;
/** Captum is told in advance the first of these that brings its completeness error under 0.01. */
const LADDER = [4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256];

const HERE = join(PACKAGE_ROOT, 'bench/transformer');
const CACHE = join(PACKAGE_ROOT, '.cache/transformer');
const threads = Number(parseArgs({ options: { threads: { type: 'string', default: '1' } } }).values.threads);
const texts: Record<'awkward' | 'reviews', string[]> = JSON.parse(
  readFileSync(join(HERE, 'texts.json'), 'utf8'),
);

interface Run {
  text: string;
  steps: number;
  converged: boolean;
  delta: number;
  weights: number[];
  ms: number;
}

function python(task: string, input?: object): void {
  const options = { input: JSON.stringify(input ?? {}), maxBuffer: Infinity, stdio: 'pipe' } as const;
  execFileSync(process.env.PYTHON ?? 'python3', [join(HERE, 'peer.py'), task, CACHE], options);
}

async function timed<T>(work: () => Promise<T>): Promise<[T, number]> {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

async function explain(model: Model, text: string, fixedSteps?: number): Promise<Run> {
  const [[{ explanations }], ms] = await timed(() => model.explain([text], { ig: { steps: fixedSteps } }));
  const { steps, converged, delta, tokens } = explanations.ig!;
  return {
    text,
    steps: steps!,
    converged: converged!,
    delta,
    weights: tokens.map(({ weight }) => weight),
    ms,
  };
}

async function fewestFixedSteps(model: Model, text: string): Promise<Run> {
  for (const steps of LADDER.slice(0, -1)) {
    const run = await explain(model, text, steps);
    if (run.converged) return run;
  }
  return explain(model, text, LADDER.at(-1));
}

python('export');
const models = new Map<string, Model>();
const jobs: Record<string, Run[]> = {};
for (const entry of readdirSync(CACHE, { withFileTypes: true }).filter((file) => file.isDirectory())) {
  const model = await loadModel((await pack(join(CACHE, entry.name))).bytes, { device: 'cpu', threads });
  models.set(entry.name, model);
  jobs[entry.name] = [];
  for (const text of texts.awkward) jobs[entry.name].push(await explain(model, text, AGREEMENT_STEPS));
}

const real = models.get(REAL)!;
const adaptive: Run[] = [];
const predictMs: number[] = [];
for (const text of texts.reviews) {
  jobs[REAL].push(await fewestFixedSteps(real, text));
  adaptive.push(await explain(real, text));
  predictMs.push((await timed(() => real.predict([text])))[1]);
}

python('explain', { threads, jobs });
const answers: Record<string, (Reference & { igMs: number; predictMs: number })[]> = JSON.parse(
  readFileSync(join(CACHE, 'answers.json'), 'utf8'),
);

const gaps = [];
for (const [name, model] of models) {
  const attributions = largestGap(
    jobs[name].flatMap(({ weights }) => weights),
    answers[name].flatMap(wordWeights),
  );
  gaps.push({ model: name, scores: await scoreGap(model, answers[name]), attributions });
}
console.log('Largest differences from the pipeline, and from Captum at the same steps');
console.table(gaps);

const [fixed, peer] = [jobs[REAL].slice(texts.awkward.length), answers[REAL].slice(texts.awkward.length)];
console.log(`IG on ${REAL} to a completeness error under 0.01, ${threads} thread(s)`);
console.table(
  adaptive.map(({ steps, delta, ms, weights }, index) => ({
    pieces: peer[index].spans.length,
    steps,
    delta,
    ms: Math.round(ms),
    'Captum steps': peer[index].steps,
    'Captum delta': fixed[index].delta,
    'Captum ms': Math.round(peer[index].igMs),
    'largest gap': Number(largestGap(weights, wordWeights(peer[index])).toFixed(4)),
  })),
);
const captumMs = sum(peer.map(({ igMs }) => igMs));
const ratio = captumMs / sum(adaptive.map(({ ms }) => ms));
console.log(`Times Captum's speed at that error: ${ratio.toFixed(2)}`);
console.log(`Times Captum's speed at equal steps: ${(captumMs / sum(fixed.map(({ ms }) => ms))).toFixed(2)}`);
console.log(
  `Times the pipeline's speed at scoring: ${(sum(peer.map((run) => run.predictMs)) / sum(predictMs)).toFixed(2)}`,
);

const agrees = gaps.every(
  ({ scores, attributions }) => scores < LIMITS.scores && attributions < LIMITS.attributions,
);
const passed = agrees && adaptive.every(({ converged }) => converged) && ratio >= LIMITS.speedRatio;
console.log(passed ? 'PASS' : `FAIL: the limits are ${JSON.stringify(LIMITS)}`);
process.exitCode = passed ? 0 : 1;
