"""Runs one job of a peer: JSON in on standard input, JSON out on standard output."""

import json
import sys
import time

import torch
from captum.attr import LayerIntegratedGradients
from lime.lime_text import LimeTextExplainer
from torch.nn.utils.rnn import pad_sequence

from twin import Cnn, load_twin

LIME_BATCH = 64


def seconds_each(work, items):
    work(items[0])
    started = time.perf_counter()
    for item in items:
        work(item)
    return (time.perf_counter() - started) / len(items)


def captum_for(job, **options):
    twin = load_twin(job["model"], job["rows"])
    explainer = LayerIntegratedGradients(lambda ids: torch.sigmoid(twin(ids))[:, 0], twin.embedding)

    def explain(text):
        ids = torch.tensor([text])
        return explainer.attribute(ids, torch.zeros_like(ids), **options).sum(2)[0].tolist()

    return explain


def attributions(job):
    explain = captum_for(job, n_steps=5000, method="riemann_middle", internal_batch_size=250)
    return [explain(text) for text in job["texts"]]


def ig(job):
    return seconds_each(captum_for(job, n_steps=50), job["texts"])


def lime(job):
    twin = load_twin(job["model"], job["rows"])

    def score(samples):
        rows = [torch.tensor([int(word) for word in sample.split()] or [0]) for sample in samples]
        with torch.inference_mode():
            batches = (pad_sequence(rows[at : at + LIME_BATCH], True) for at in range(0, len(rows), LIME_BATCH))
            return torch.cat([torch.sigmoid(twin(batch)) for batch in batches]).numpy()

    explainer = LimeTextExplainer(feature_selection="none", random_state=0)
    texts = [" ".join(map(str, text)) for text in job["texts"]]
    return seconds_each(lambda text: explainer.explain_instance(text, score, labels=(0,), num_samples=5000), texts)


def train(job):
    network = Cnn(job["words"], 1, dropout=0.2)
    optimiser = torch.optim.Adam(network.parameters(), 1e-3, fused=True)
    ids = pad_sequence([torch.tensor(text or [0]) for text in job["texts"]], True)
    size = job["batchSize"]

    def step(batch):
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(network(batch[0])[:, 0], batch[1]).backward()
        optimiser.step()

    batches = list(zip(ids.split(size), torch.tensor(job["targets"], dtype=torch.float32).split(size)))
    return seconds_each(step, batches) / size


if __name__ == "__main__":
    job = json.load(sys.stdin)
    torch.set_num_threads(job["threads"])
    json.dump({"attributions": attributions, "ig": ig, "lime": lime, "train": train}[job["kind"]](job), sys.stdout)
