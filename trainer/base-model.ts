import { z } from 'zod';
import type { Cnn } from '../core/cnn/file.js';
import { openCnn, type CnnNetwork } from '../core/cnn/network.js';
import { InputError } from '../core/errors.js';
import { readModelFile } from '../core/load.js';
import type { Manifest } from '../core/manifest.js';
import type { Prior } from './priors.js';
import { priorSchema, settingsSchema, type Settings } from './recipe.js';

const keptPriors = z.array(priorSchema.required().extend({ terms: z.array(z.string()) })).default([]);
const keptSettings = settingsSchema
  .pick({ ownFilters: true, ownDimensions: true })
  .partial()
  .strip()
  .default({});

/** The trained model that fine-tuning starts from. */
export interface BaseModel {
  version: string;
  manifest: Manifest;
  cnn: Cnn;
  network: CnnNetwork;
  priors: Prior[];
  /** The settings that shape the network, which fine-tuning must keep. */
  settings: Partial<Settings>;
  lexicon: unknown;
}

export async function openBaseModel(source: string): Promise<BaseModel> {
  const file = await readModelFile(source);
  if (file.manifest.kind !== 'cnn') {
    throw new InputError(
      `${source} is a packed transformer. Only models from "priorlens train" can be fine-tuned.`,
      'from',
    );
  }
  const network = await openCnn(file, { device: 'cpu', threads: 1 });
  return {
    version: file.version,
    manifest: file.manifest,
    cnn: network.cnn,
    network,
    priors: file.section('priors', keptPriors),
    settings: file.section('training', keptSettings),
    lexicon: file.section('lexicon', z.unknown()),
  };
}
