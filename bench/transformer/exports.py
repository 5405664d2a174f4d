"""Exports Hugging Face classifiers to ONNX, as users do."""

import torch
from transformers import AutoConfig, AutoModelForSequenceClassification


def random_model(family, tokenizer, attention, width, **settings):
    """Two layers, with weights large enough for the scores to depend on the text."""
    sizes = (
        dict(dim=width, hidden_dim=2 * width, n_heads=2, n_layers=2)
        if family == "distilbert"
        else dict(hidden_size=width, intermediate_size=2 * width, num_attention_heads=2, num_hidden_layers=2)
    )
    config = AutoConfig.for_model(
        family,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        initializer_range=0.4,
        **sizes,
        **settings,
    )
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_config(config, attn_implementation=attention).eval()
    # Fresh biases are 0 and fresh scales are 1, which would hide a rule that drops them.
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.dim() == 1:
                parameter.add_(0.2 * torch.randn_like(parameter))
    return model


def export(model, tokenizer, folder, opset, dynamo):
    tokenizer.save_pretrained(folder)
    model.config.save_pretrained(folder)
    names = ["input_ids", "attention_mask"] + (["token_type_ids"] if model.config.model_type == "bert" else [])
    batch = tokenizer(["a fine day", "no"], padding=True, return_token_type_ids=True, return_tensors="pt")
    axes = {name: {0: "batch", 1: "sequence"} for name in names}
    torch.onnx.export(
        model,
        (),
        f"{folder}/model.onnx",
        kwargs={name: batch[name] for name in names},
        input_names=names,
        output_names=["logits"],
        opset_version=opset,
        dynamo=dynamo,
        verbose=False,
        **({"dynamic_shapes": axes} if dynamo else {"dynamic_axes": {**axes, "logits": {0: "batch"}}}),
    )
