import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { train, type TrainOptions } from '../../trainer/index.js';
import { PAPER } from '../../trainer/presets.js';

export const METHODS = ['Baseline', 'Importance', 'Token replacement', 'Joint loss', 'Fine-tuned'] as const;
export type Method = (typeof METHODS)[number];

/** The preset's own weight needs no run of its own. */
const unlessPreset = (weight: number | undefined, preset: number): number | undefined =>
  weight === preset ? undefined : weight;

/** Trains the paper's models into a folder, and skips those that it already holds. */
export class Runs {
  readonly identityTerms: string;
  readonly toxicTerms: string;

  constructor(
    private readonly dataDir: string,
    private readonly folder: string,
    private readonly threads?: number,
  ) {
    this.identityTerms = join(dataDir, 'terms/identity.txt');
    this.toxicTerms = join(dataDir, 'terms/toxic.txt');
  }

  async method(method: Method, seed: number): Promise<string> {
    const terms = this.identityTerms;
    switch (method) {
      case 'Baseline':
        return this.run({ seed });
      case 'Importance':
        return this.run({ seed, importance: { terms } });
      case 'Token replacement':
        return this.run({ seed, replace: terms });
      case 'Joint loss':
        return this.run({ seed, priors: [{ terms }] });
      case 'Fine-tuned':
        return this.run({
          seed,
          priors: [{ terms }],
          from: await this.method('Baseline', seed),
          settings: { epochs: 2 },
        });
    }
  }

  withLambda(weight: number): Promise<string> {
    return this.run({
      seed: 1,
      priors: [{ terms: this.identityTerms, weight: unlessPreset(weight, PAPER.neutralWeight) }],
    });
  }

  scarce(fraction: number, seed: number, hasPrior: boolean, weight?: number): Promise<string> {
    return this.run(
      {
        seed,
        priors: hasPrior
          ? [{ terms: this.toxicTerms, target: 1, weight: unlessPreset(weight, PAPER.emphasisWeight) }]
          : [],
      },
      fraction,
    );
  }

  private async run(options: Partial<TrainOptions>, fraction = 1): Promise<string> {
    const name = createHash('sha256')
      .update(JSON.stringify([options, fraction]))
      .digest('hex')
      .slice(0, 12);
    const file = join(this.folder, `${name}.onnx`);
    if (existsSync(file)) return file;
    await mkdir(this.folder, { recursive: true });
    const { best } = await train({
      data: [{ file: join(this.dataDir, 'toxicity/wikipedia-train.csv.gz'), fraction }],
      dev: [join(this.dataDir, 'toxicity/wikipedia-dev.csv.gz')],
      labels: ['toxic'],
      preset: 'paper',
      threads: this.threads,
      out: `${file}.part`,
      ...options,
    });
    await rename(`${file}.part`, file);
    console.error(`${name}: epoch ${best.epoch}, ${JSON.stringify(best.metrics)}`);
    return file;
  }
}
