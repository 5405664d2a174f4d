"""The paper's network in PyTorch, for the peers to run."""

import json

import numpy as np
import onnx
import torch
from onnx import numpy_helper


class Cnn(torch.nn.Module):
    def __init__(self, words, labels, dimensions=128, widths=(2, 3, 4), filters=128, dropout=0.0):
        super().__init__()
        self.embedding = torch.nn.Embedding(words, dimensions, padding_idx=0)
        self.convolutions = torch.nn.ModuleList(
            torch.nn.Conv1d(dimensions, filters, width, padding=width - 1, bias=False) for width in widths
        )
        self.biases = torch.nn.Parameter(torch.zeros(filters * len(widths)))
        self.dropout = torch.nn.Dropout(dropout)
        self.head = torch.nn.Linear(filters * len(widths), labels)

    def forward(self, ids):
        channels = self.embedding(ids).transpose(1, 2)
        maxima = torch.cat([self.pool(convolution(channels)) for convolution in self.convolutions], 1)
        return self.head(self.dropout(torch.relu(maxima.clamp(min=0) + self.biases)))

    def pool(self, windows):
        # amax shares a gradient among ties, as explanations need; max is the faster one to train with.
        return windows.max(2).values if self.training else windows.amax(2)


def load_twin(path, word_rows):
    """A model file's weights. Word i + 1 gets the mean of the table rows in word_rows[i]."""
    file = onnx.load(path)
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in file.graph.initializer}
    shape = json.loads(next(entry.value for entry in file.metadata_props if entry.key == "priorlens.network"))
    dimensions, widths, filters = shape["dimensions"], shape["widths"], shape["filtersPerWidth"]
    table = weights["embeddings"] * weights["scales"]
    state = {
        "embedding.weight": np.stack([table[rows].mean(0) for rows in [[0], *word_rows]]),
        "biases": weights["biases"],
        "head.weight": weights["head"],
        "head.bias": weights["headBiases"],
    }
    banks = np.split(weights["kernels"].reshape(-1, filters, dimensions), np.cumsum(widths)[:-1])
    state |= {f"convolutions.{index}.weight": bank.transpose(1, 2, 0) for index, bank in enumerate(banks)}
    twin = Cnn(len(word_rows) + 1, len(weights["headBiases"]), dimensions, widths, filters)
    twin.load_state_dict({name: torch.tensor(values) for name, values in state.items()})
    return twin.eval().requires_grad_(False)
