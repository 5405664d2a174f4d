# priorlens train --config models/sentiment.yaml --data-dir DATA --out models/sentiment.onnx
card:
  description: Scores how positive an English text is.
  license: CC BY-SA 4.0
  embeddings: Started from sentence-transformers/all-MiniLM-L6-v2, Apache-2.0.
languages: [en]
bands: [negative, neutral, positive]
embeddings: all-MiniLM-L6-v2
lexicon: terms/SentiWordNet_3.0.0.txt.gz

data:
  - file: sentiment/sst-train.csv.gz
    credit: Socher et al. 2013, no licence stated
  - file: sentiment/imdb-train.csv.gz
    weight: 3
    credit: Maas et al. 2011, no licence stated
  - file: derived/imdb-sentences-train.jsonl
    labels: []
    teacher: { file: derived/imdb-sentences-train.jsonl, labels: [POSITIVE=positive], weight: 0.3 }
    credit: Sentences of imdb-train, model-labelled by distilbert-base-uncased-finetuned-sst-2-english, Apache-2.0
  - file: sentiment/mixed-train.csv.gz
    weight: 2
    credit: Hutto and Gilbert 2014, MIT
  - file: sentiment/goemotions-train.csv.gz
    credit: Demszky et al. 2020, CC BY 4.0

dev:
  - { file: sentiment/sst-dev.csv.gz, weight: 2 }
  - sentiment/products-restaurants-dev.csv.gz
  - sentiment/imdb-dev.csv.gz
  # It places the neutral band. Its rows were chosen to fool models, so it barely counts in calibration.
  - { file: sentiment/dynasent-dev.csv.gz, weight: 0.02 }

priors:
  - { terms: identity-terms.txt, weight: 100 }
  - { terms: gendered-words.txt, weight: 100 }

settings:
  epochs: 3
  embeddingRate: 0.001
  dropout: 0.25
  wordDropout: 0.03
  termSwap: 0
  longTexts: 0
  temperature: 3
  maxWords: 52000
  maxTokens: 500
  buckets: 8192
  network: { dimensions: 192, widths: [1, 2, 4], filtersPerWidth: 224 }
