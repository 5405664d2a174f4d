"""Writes the small exports that `npm test` reads, each with what the pipeline and Captum give for it.

python bench/transformer/fixtures.py test/core/transformer/fixtures
"""

import json
import sys
from pathlib import Path

import onnx
from exports import export, random_model
from onnxruntime.quantization import quantize_dynamic
from reference import reference
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers import PreTrainedTokenizerFast

TEXTS = json.loads(Path(__file__).with_name("texts.json").read_text())
STEPS = 24
TOXICITY = ["toxicity", "severe_toxic", "obscene", "threat", "insult", "identity_attack"]


def small_tokenizer(kind):
    special = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"] if kind == "WordPiece" else ["<s>", "<pad>", "</s>", "<unk>"]
    first, pad, last, unknown = special
    options = dict(special_tokens=special, show_progress=False)
    if kind == "WordPiece":
        tokenizer = Tokenizer(models.WordPiece(unk_token=unknown))
        tokenizer.normalizer = normalizers.BertNormalizer()
        tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.BertPreTokenizer(), decoders.WordPiece()
        trainer = trainers.WordPieceTrainer(vocab_size=400, **options)
    elif kind == "BPE":
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        trainer = trainers.BpeTrainer(vocab_size=450, initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), **options)
    else:
        tokenizer = Tokenizer(models.Unigram())
        tokenizer.normalizer = normalizers.NFKC()
        tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
        trainer = trainers.UnigramTrainer(vocab_size=150, unk_token=unknown, **options)
    tokenizer.train_from_iterator(TEXTS["awkward"][:2] + TEXTS["reviews"], trainer)
    tokenizer.post_processor = processors.TemplateProcessing(f"{first} $A {last}", None, [(first, 0), (last, 2)])
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token=pad, unk_token=unknown)


def shrink(path):
    """Drops the exporter's notes, which hold stack traces and outweigh the weights."""
    model = onnx.load(path, load_external_data=False)
    graph = model.graph
    for part in [graph, *graph.node, *graph.input, *graph.output, *graph.initializer]:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    for node in graph.node:
        node.ClearField("name")
    graph.ClearField("value_info")
    path.write_bytes(model.SerializeToString())


def write(family, kind, attention, opset, dynamo, labels, **settings):
    folder = Path(sys.argv[1]) / family
    tokenizer = small_tokenizer(kind)
    settings.update(id2label=dict(enumerate(labels)), max_position_embeddings=98)
    model = random_model(family, tokenizer, attention, 8, **settings)
    export(model, tokenizer, folder, opset, dynamo)
    shrink(folder / "model.onnx")
    expected = [reference(model, tokenizer, text, STEPS)[0] for text in TEXTS["awkward"]]
    (folder / "expected.json").write_text(json.dumps(expected))
    return folder


bert = write("bert", "WordPiece", "eager", 14, False, TOXICITY, problem_type="multi_label_classification")
write("distilbert", "WordPiece", "sdpa", 17, False, ["NEGATIVE", "POSITIVE"])
write("roberta", "BPE", "sdpa", 18, True, ["neutral", "toxic", "spam"], hidden_act="gelu_new")
write("xlm-roberta", "Unigram", "sdpa", 23, True, ["toxic"])
quantize_dynamic(bert / "model.onnx", bert / "model_quantized.onnx")
shrink(bert / "model_quantized.onnx")
