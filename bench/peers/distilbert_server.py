"""What a user would deploy in our place: DistilBERT and Captum behind FastAPI. Takes a port and a thread count."""

import sys

import torch
import uvicorn
from captum.attr import LayerIntegratedGradients
from fastapi import Body, FastAPI
from transformers import AutoModelForSequenceClassification, AutoTokenizer

NAME = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"

torch.set_num_threads(int(sys.argv[2]))
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForSequenceClassification.from_pretrained(NAME).eval().requires_grad_(False)
explainer = LayerIntegratedGradients(lambda ids: model(ids).logits.softmax(1)[:, 1], model.distilbert.embeddings)
app = FastAPI()


def encode(text):
    return tokenizer(text, truncation=True, return_tensors="pt").input_ids


@app.post("/predict")
def predict(text: str = Body(embed=True)):
    with torch.inference_mode():
        return {"score": model(encode(text)).logits.softmax(1)[0, 1].item()}


@app.post("/explain")
def explain(text: str = Body(embed=True)):
    ids = encode(text)
    baseline = ids.clone()
    baseline[0, 1:-1] = tokenizer.pad_token_id
    return {"weights": explainer.attribute(ids, baseline, n_steps=50, internal_batch_size=10).sum(2)[0].tolist()}


uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
