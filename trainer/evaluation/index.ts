export { readDataset, type Dataset, type DatasetOptions, type Example } from '../../core/data/dataset.js';
export { readTerms } from '../../core/data/terms.js';
export { evaluate, type EvaluateOptions, type Evaluation, type LabelEvaluation } from './evaluate.js';
export { suggestPolicy, type PolicyGoals, type PolicySuggestion } from './policy.js';
