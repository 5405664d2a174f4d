"""The Python side of main.ts. `export DIR` writes the models; `explain DIR` answers the jobs on standard input."""

import json
import sys
from pathlib import Path

import torch
from exports import export, random_model
from reference import reference
from transformers import AutoModelForSequenceClassification, AutoTokenizer

REAL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
MULTI_LABEL = dict(num_labels=4, problem_type="multi_label_classification")
ROBERTA = dict(max_position_embeddings=514, type_vocab_size=1)

# Name: family, the model whose tokenizer it takes, attention, opset, dynamo exporter, config.
RANDOM = {
    "bert-eager-14": ("bert", "google-bert/bert-base-uncased", "eager", 14, False, MULTI_LABEL),
    "bert-sdpa-18-dynamo": ("bert", "google-bert/bert-base-uncased", "sdpa", 18, True, dict(num_labels=1)),
    "roberta-sdpa-17": ("roberta", "FacebookAI/roberta-base", "sdpa", 17, False, dict(num_labels=3, **ROBERTA)),
    "xlm-roberta-sdpa-23-dynamo": ("xlm-roberta", "FacebookAI/xlm-roberta-base", "sdpa", 23, True, ROBERTA),
}


def load(name):
    if name not in RANDOM:
        return AutoModelForSequenceClassification.from_pretrained(REAL).eval(), AutoTokenizer.from_pretrained(REAL)
    family, source, attention, _, _, settings = RANDOM[name]
    tokenizer = AutoTokenizer.from_pretrained(source)
    return random_model(family, tokenizer, attention, 32, **settings), tokenizer


def export_all(root):
    for name in ["distilbert-sst-2", *RANDOM]:
        if not (root / name / "model.onnx").exists():
            opset, dynamo = RANDOM[name][3:5] if name in RANDOM else (14, False)
            export(*load(name), root / name, opset, dynamo)


def explain(root):
    request = json.load(sys.stdin)
    torch.set_num_threads(request["threads"])
    answers = {}
    for name, jobs in request["jobs"].items():
        model, tokenizer = load(name)
        results = [reference(model, tokenizer, job["text"], job["steps"]) for job in jobs]
        answers[name] = [{**values, **times} for values, times in results]
    (root / "answers.json").write_text(json.dumps(answers))


{"export": export_all, "explain": explain}[sys.argv[1]](Path(sys.argv[2]))
