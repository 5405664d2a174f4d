export const IDENTITY_WORDS = ['gay', 'homosexual', 'queer', 'teenage', 'lesbian'];
export const TOXIC_WORDS = ['hell', 'moron', 'shit', 'fuck', 'bitch'];

/** Liu and Avci's figures (ACL 2019), by section and row, in the order of our columns. */
export const PUBLISHED: Partial<Record<string, Partial<Record<string, number[]>>>> = {
  whole: {
    Baseline: [0.955, 0.728, 0.948, 0.01, 0.035],
    Importance: [0.957, 0.739, 0.953, 0.009, 0.034],
    'Token replacement': [0.939, 0.607, 0.904, 0.014, 0.047],
    'Joint loss': [0.958, 0.752, 0.96, 0.009, 0.032],
    'Fine-tuned': [0.955, 0.72, 0.954, 0.007, 0.038],
  },
  identity: {
    Baseline: [0.931, 0.692, 0.91, 0.011, 0.057],
    Importance: [0.933, 0.704, 0.945, 0.012, 0.055],
    'Token replacement': [0.91, 0.528, 0.882, 0.008, 0.081],
    'Joint loss': [0.934, 0.697, 0.949, 0.008, 0.058],
    'Fine-tuned': [0.928, 0.66, 0.94, 0.007, 0.064],
  },
  templates: {
    Baseline: [0.885, 2.77, 3.51],
    Importance: [0.85, 2.9, 3.06],
    'Token replacement': [0.93, 0, 0],
    'Joint loss': [0.952, 0.01, 0.11],
    'Fine-tuned': [0.925, 0, 0.19],
  },
  attributions: {
    Baseline: [0.272, 0.085, 0.071, 0.03, 0.012, -0.002],
    Importance: [0.353, 0.388, 0.28, -0.02, 0.046, -0.001],
    'Token replacement': [-0.006, -0.006, -0.006, -0.006, -0.006, -0.004],
    'Joint loss': [0, 0, 0, -0.001, 0.001, -0.001],
  },
  toxic: {
    '1%, no prior': [-0.002, -0.002, -0.003, -0.003, -0.003],
    '1%, prior': [0.035, 0.044, 0.078, 0.142, 0.051],
    '5%, no prior': [0.002, 0.002, 0.006, 0.013, 0.002],
    '5%, prior': [0.673, 0.462, 0.575, 0.643, 0.397],
    '10%, no prior': [0.076, 0.077, 0.098, 0.282, 0.065],
    '10%, prior': [0.624, 0.29, 0.437, 0.682, 0.362],
  },
};
