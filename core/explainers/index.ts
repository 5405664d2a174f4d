import { ig } from './ig.js';

export const explainers = { ig };

export type Method = keyof typeof explainers;
export const METHODS = Object.keys(explainers) as Method[];

/** Each method's options, under its name. */
export type MethodOptions = { [M in Method]?: Parameters<(typeof explainers)[M]>[1] };
export type Explanations = {
  [M in Method]?: Awaited<ReturnType<(typeof explainers)[M]>>[number]['explanation'];
};
