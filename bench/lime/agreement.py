"""Compares the service's LIME weights with those of the `lime` package, which calls the service's predict.

    python bench/lime/agreement.py http://127.0.0.1:8080 [--data comments.csv] [--limit 100]
"""

import argparse
import csv
import gzip
import json
import sys
from itertools import islice
from pathlib import Path
from urllib.request import Request, urlopen

import numpy as np
from lime.lime_text import LimeTextExplainer

MIN_CORRELATION = 0.95
MIN_WORDS = 3
TEXTS_PER_REQUEST = 256


def call(url, route, **body):
    request = Request(f"{url}/{route}", json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urlopen(request) as reply:
        return json.load(reply)["results"]


def predict(url, texts):
    batches = (texts[at : at + TEXTS_PER_REQUEST] for at in range(0, len(texts), TEXTS_PER_REQUEST))
    results = (result for batch in batches for result in call(url, "predict", texts=batch))
    return np.array([list(result["scores"].values()) for result in results])


def correlations(url, texts):
    """Over the words that both sides read, for each flagged text. The package splits words in its own way."""
    explainer = LimeTextExplainer(feature_selection="none", random_state=0)
    for text in texts:
        [result] = call(url, "explain", text=text, methods=["lime"])
        explanation = result["explanations"]["lime"]
        ours = {token["text"]: token["weight"] for token in explanation["tokens"]}
        if explanation["label"] not in result["labels"] or len(ours) < MIN_WORDS:
            continue
        theirs = explainer.explain_instance(text, lambda samples: predict(url, samples), labels=(0,)).as_list(0)
        pairs = [(ours[word], weight) for word, weight in theirs if word in ours]
        yield np.corrcoef(np.transpose(pairs))[0, 1], text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--data", type=Path, default=Path(__file__).with_name("comments.csv"))
    parser.add_argument("--limit", type=int, default=100)
    args = parser.parse_args()

    with (gzip.open if args.data.suffix == ".gz" else open)(args.data, "rt", encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    found = sorted(islice(correlations(f"{args.url}/v1/models/toxicity", texts), args.limit))
    if not found:
        sys.exit("The model flags none of the texts.")
    values = [value for value, _ in found]
    print(f"{len(values)} flagged texts: mean correlation {np.mean(values):.4f}, lowest {values[0]:.4f}")
    failures = [f"{value:.4f} {text!r}" for value, text in found if not value >= MIN_CORRELATION]
    if failures:
        sys.exit("\n".join([f"Under {MIN_CORRELATION}:", *failures]))


if __name__ == "__main__":
    main()
