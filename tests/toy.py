"""A toy task that a tiny random backbone learns in seconds, through the code that trains the shipped one."""

import itertools
import string

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import LlamaConfig, LlamaModel

from kindword.concepts.conceptnet import Triple
from kindword.inference.hub import Pretrained
from kindword.labels import Emotion
from kindword.tables import csv_text
from kindword.training.adapter import AdapterSettings, AdapterTrainer, Stage
from kindword.training.concept_space import embed_graph
from kindword.training.knowledge import Knowledge
from kindword.training.packing import Answer, Exchange

LINKS = {"dog": "walk", "exam": "study", "rent": "money", "garden": "flower", "train": "ticket", "cake": "oven"}
FEELINGS = {Emotion.JOY: "glad", Emotion.SADNESS: "sorry", Emotion.ANGER: "angry"}
EXCHANGES = [
    Exchange(
        (f"{opening} {subject}",),
        tuple(Answer(emotion, f"I am {word} about the {link}.") for emotion, word in FEELINGS.items()),
    )
    for opening, (subject, link) in itertools.product(("about my", "this", "oh the", "our old"), LINKS.items())
]


def write_backbone(folder):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        special_tokens=["<|im_start|>", "<|im_end|>"], initial_alphabet=pre_tokenizers.ByteLevel.alphabet()
    )
    texts = [text for one in EXCHANGES for text in (*one.turns, *(reply.text for reply in one.replies))]
    tokenizer.train_from_iterator([*texts, "user", "assistant", string.digits], trainer)
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=tokenizer.get_vocab_size(), hidden_size=64, intermediate_size=96, num_hidden_layers=3,
        num_attention_heads=4, num_key_value_heads=2, initializer_range=0.2, tie_word_embeddings=True,
    )  # fmt: skip
    whole = torch.nn.ModuleDict({"model": LlamaModel(config)})
    config.save_pretrained(folder)
    save_file(whole.state_dict(), folder / "model.safetensors")
    tokenizer.save(str(folder / "tokenizer.json"))


def train_tiny_model(folder):
    write_backbone(folder / "base")
    triples = [Triple(subject, "RelatedTo", link) for subject, link in LINKS.items()]
    space = embed_graph(triples, {}, {}, epochs=5)
    settings = AdapterSettings(Pretrained(str(folder / "base")), 2, 16, 400)
    trainer = AdapterTrainer(EXCHANGES, Knowledge(space), settings)
    trainer.train(trainer.batches(EXCHANGES, steps=150), Stage(rate=2e-2))
    trainer.export(folder / "model")
    return folder / "model"


def write_corpus(folder):
    """The same task as a researcher's files: chats.csv, test.csv and graph.tsv."""
    pairs = [(one.turns[0], reply.text, reply.emotion) for one in EXCHANGES for reply in one.replies]
    unseen = [(message.replace("this", "that"), *rest) for message, *rest in pairs if message.startswith("this")]
    for name, rows in {"chats.csv": pairs, "test.csv": unseen + pairs[:3]}.items():
        (folder / name).write_text(csv_text([("message", "response", "emotion"), *rows]), encoding="utf-8")
    links = [*LINKS.items(), *zip(LINKS.values(), itertools.cycle(FEELINGS.values()))]
    (folder / "graph.tsv").write_text("".join(f"RelatedTo\t{head}\t{tail}\t1\n" for head, tail in links))
