import type { Polar } from '../lexicon.js';
import { cosine } from './cosine.js';
import { counterfactual } from './counterfactual/index.js';
import { ig } from './ig.js';
import { lime } from './lime/index.js';

export const explainers = { ig, lime, cosine, counterfactual };

export type Method = keyof typeof explainers;
export const METHODS = Object.keys(explainers) as Method[];
/** A high weight from these backs the side that the text is on, where in the others it raises the score. */
export const UNSIGNED_METHODS: Method[] = ['cosine', 'counterfactual'];

/** Each method's options, under its name. */
export type MethodOptions = { [M in Method]?: Parameters<(typeof explainers)[M]>[1] };
export type Explanations = {
  [M in Method]?: Polar<Awaited<ReturnType<(typeof explainers)[M]>>[number]['explanation']>;
};
