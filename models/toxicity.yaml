# priorlens train --config models/toxicity.yaml --data-dir DATA --out models/toxicity.onnx
card:
  description: Scores English comments for toxicity, insults, obscenity, threats and hate.
  license: CC BY-SA 4.0
  embeddings: Started from sentence-transformers/all-MiniLM-L6-v2, Apache-2.0.
  teacher: Some training texts were also model-labelled by unitary/toxic-bert, Apache-2.0.
languages: [en]
embeddings: all-MiniLM-L6-v2

data:
  - file: toxicity/wikipedia-train.csv.gz
    weight: 1.5
    teacher: { file: derived/wikipedia-train.jsonl, weight: 2 }
    credit: Wulczyn, Thain and Dixon 2017; Jigsaw. Labels CC0, text CC BY-SA 3.0
  - file: toxicity/wikipedia-context-train.csv.gz
    fraction: 0.5
    credit: Pavlopoulos et al. 2020, Apache-2.0
  - file: toxicity/identity-sentences-train.csv.gz
    fill: { severe_toxic: 0, obscene: 0, threat: 0, insult: 0, identity_hate: 0 }
    credit: Dixon et al. 2018, CC BY 4.0
  - file: toxicity/spans-train.csv.gz
    credit: Pavlopoulos et al., SemEval-2021 Task 5, CC0
  - file: derived/spans-sentences-train.jsonl
    labels: []
    teacher: { file: derived/spans-sentences-train.jsonl, weight: 0.7 }
    credit: Sentences of spans-train, model-labelled
  # Mostly positive, and its labels count African-American English as offensive, so it weighs little.
  - file: toxicity/tweets-train.csv.gz
    fraction: 0.5
    weight: 0.5
    credit: Davidson et al. 2017, MIT
  # The teacher is poor at hate, so in these files it gives only the other labels.
  - file: toxicity/dynahate-train.csv.gz
    weight: 1.3
    teacher:
      file: derived/dynahate-train.jsonl
      labels: &others [toxic, severe_toxic, obscene, threat, insult]
      weight: 0.5
    credit: Vidgen et al. 2021. No licence from the authors; CC BY 4.0 by a third party's account
  - file: toxicity/hatemoji-train.csv.gz
    weight: 0.7
    credit: Kirk et al., CC BY 4.0
  # Its own label also marks abuse that names no group.
  - file: toxicity/measuring-hate-train.csv.gz
    weight: 0.15
    teacher: { file: derived/measuring-hate-train.jsonl, labels: *others, weight: 0.8 }
    credit: Kennedy et al. 2020, CC BY 4.0
  # Everyday chat, strong feelings included, which the other files lack.
  - file: derived/goemotions-train.jsonl
    labels: []
    fill: { identity_hate: 0 }
    weight: 0.5
    teacher: { file: derived/goemotions-train.jsonl, labels: *others, weight: 0.5 }
    credit: Texts of Demszky et al. 2020, CC BY 4.0, model-labelled and taken to hold no hate

# Wikipedia has too little hate to calibrate identity_hate alone.
dev:
  - toxicity/wikipedia-dev.csv.gz
  - { file: toxicity/dynahate-dev.csv.gz, weight: 0.25 }
# The dev loss on hate turns up while that on toxicity is still falling.
judgeBy: [toxic]

priors:
  - terms: identity-terms.txt
    labels: [toxic, severe_toxic, obscene, threat, insult]
  # Hate does depend on who is named, so here a term is only kept from blame in rows that are not hateful.
  - terms: identity-terms.txt
    labels: [identity_hate]
    side: above
    rows: negative
    weight: 0.1
  # The data holds few threats without a violent word, and its labels miss many of those.
  - { terms: menaces.txt, labels: [threat], target: 0.65, side: below, weight: 5 }

retarget:
  label: identity_hate
  from: toxic
  groups: groups.txt
  pronouns: [you, you all, you guys, you people, u, they, them, him, people, these people]
  verbs: [are, is, was, were, re]
  auxiliaries: [i, we, should, will, ll, must, would, do, can]
  negations: [not, n't, never]
  kind: [sentiment/sst-train.csv.gz, sentiment/goemotions-train.csv.gz, sentiment/mixed-train.csv.gz]
  rows: 44

# A missed threat costs most, and at its best F1 identity_hate would flag harmless mentions of groups.
thresholds: { threat: 0.1, identity_hate: 0.5 }

# From `evaluate --suggest-policy` on wikipedia-dev, with a margin. Choose them again when the model changes.
moderation:
  toxic: { review: 0.11, block: 0.8 }
  severe_toxic: { review: 0.27, block: null }
  obscene: { review: 0.41, block: null }
  threat: { review: 0.05, block: null }
  insult: { review: 0.39, block: null }
  identity_hate: { review: 0.5, block: null }

settings:
  epochs: 4
  embeddingRate: 0.0015
  dropout: 0.1
  wordDropout: 0.05
  termSwap: 0
  contexts: 10
  mentions: 4
  fragments: 18
  rareFragments: 4
  rationaleWeight: 4
  longTexts: 2
  maxWords: 66000
  maxTokens: 400
  buckets: 8192
  network: { dimensions: 160, widths: [1, 2, 3], filtersPerWidth: 192 }
  ownDimensions: 16
  ownFilters: { identity_hate: 0.3, threat: 0.06 }
