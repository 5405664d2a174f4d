export { readRecipe } from './recipe-file.js';
export type { RecipeInput as Recipe } from './recipe.js';
export { train, type EpochReport, type Trained, type TrainOptions } from './train.js';
export { searchPriorWeight, type WeightTrial } from './weight-search.js';
export { labelWithTeacher, type TeachingOptions } from './teacher.js';
export * from './audit/index.js';
export * from './evaluation/index.js';
