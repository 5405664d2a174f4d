export type { Device, Neighbor } from './contracts.js';
export { InputError, LimitError } from './errors.js';
export type { Explanations, Method } from './explainers/index.js';
export { loadModel, type LoadOptions } from './load.js';
export type { Card, Manifest } from './manifest.js';
export type { ExplainOptions, Model } from './model.js';
export type * from './results.js';
