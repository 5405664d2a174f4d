"""Calls a live service through the client that openapi-python-client makes from openapi.yaml."""

import os
import sys

from priorlens_client import AuthenticatedClient
from priorlens_client.api.models import list_models, upload_model
from priorlens_client.api.scoring import explain, moderate, neighbors, predict
from priorlens_client.models import (
    Decision,
    ExplainRequest,
    LimeOptions,
    Method,
    ModerateRequest,
    Policy,
    PredictRequest,
    Problem,
)
from priorlens_client.types import File

url, model_file = sys.argv[1:]
client = AuthenticatedClient(url, token=os.environ["PRIORLENS_ADMIN_TOKEN"])
text = "you are an idiot"

with open(model_file, "rb") as file:
    uploaded = upload_model.sync("forum", client=client, body=File(payload=file))
assert "forum" in [model.name for model in list_models.sync(client=client).models]

predicted = predict.sync("forum", client=client, body=PredictRequest(texts=[text, ""]), version=uploaded.version)
assert predicted.model.version == uploaded.version and len(predicted.results) == 2

request = ExplainRequest(text=text, methods=list(Method), lime=LimeOptions(seed=1))
[result] = explain.sync("forum", client=client, body=request).results
ig = result.explanations.ig
assert [token.text for token in result.explanations.lime.tokens] == text.split()
assert abs(sum(token.weight for token in ig.tokens) + ig.baseline_score - result.scores[ig.label]) < 1e-4

assert len(neighbors.sync("forum", client=client, word="idiot", limit=3).neighbors) == 3

[verdict] = moderate.sync(client=client, body=ModerateRequest(text=text, policy=Policy(block=["you"]))).results
assert verdict.decision == Decision.BLOCK and verdict.redacted.startswith("***")

problem = predict.sync("absent", client=client, body=PredictRequest(text=text))
assert isinstance(problem, Problem) and problem.status == 404

print("The generated Python client works.")
