"""What the Python pipeline and Captum give for a text."""

import time

import torch
from captum.attr import LayerIntegratedGradients
from transformers import pipeline


def timed(work):
    start = time.perf_counter()
    return work(), 1000 * (time.perf_counter() - start)


def reference(model, tokenizer, text, steps):
    config = model.config
    classify = pipeline("text-classification", model=model, tokenizer=tokenizer, top_k=None, device="cpu")
    classify(text)
    [entries], predict_ms = timed(lambda: classify([text]))
    by_label = {entry["label"]: entry["score"] for entry in entries}
    scores = [by_label[config.id2label[index]] for index in range(config.num_labels)]
    sigmoid = config.num_labels == 1 or config.problem_type == "multi_label_classification"

    def probabilities(ids):
        logits = model(input_ids=ids).logits
        return logits.sigmoid() if sigmoid else logits.softmax(-1)

    encoding = tokenizer(text, return_tensors="pt", return_offsets_mapping=True, return_special_tokens_mask=True)
    ids, special = encoding["input_ids"], encoding["special_tokens_mask"].bool()
    baseline = torch.where(special, ids, tokenizer.pad_token_id)
    label = 0 if sigmoid else scores.index(max(scores))
    explainer = LayerIntegratedGradients(probabilities, model.get_input_embeddings())
    explainer.attribute(ids, baseline, target=label, n_steps=2)
    weights, ig_ms = timed(lambda: explainer.attribute(ids, baseline, target=label, n_steps=steps))

    def utf16(offset):
        return len(text[:offset].encode("utf-16-le")) // 2

    return {
        "text": text,
        "steps": steps,
        "scores": scores,
        "spans": [[utf16(start), utf16(end)] for start, end in encoding["offset_mapping"][~special].tolist()],
        "weights": [round(weight, 7) for weight in weights.sum(-1)[~special].tolist()],
    }, {"predictMs": predict_ms, "igMs": ig_ms}
