"""Frozen sentence vectors. The model is pinned, so stored vectors stay valid when the reader is retrained."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kindword.arrays import Floats, unit_length
from kindword.inference.cache import prepared
from kindword.inference.encoder import Encoder
from kindword.inference.hub import MINILM_L6, Pretrained
from kindword.inference.tokens import EncoderTokenizer
from kindword.reading.normaliser import normalise

ENCODER_FORMAT = 1
MOST_TOKENS = 126
MOST_CHARACTERS = 1000


class Embedder:
    def __init__(self, model: Pretrained = MINILM_L6) -> None:
        self.name = f"embedder-{ENCODER_FORMAT}-{model.commit[:16]}"
        folder = prepared(self.name, lambda draft: _prepare(model, draft))
        self._encoder = Encoder(folder / "model.onnx")
        self._tokenizer = EncoderTokenizer(folder / "tokenizer.json")
        self.words: Floats = np.load(folder / "words.npy", mmap_mode="r")

    def ids(self, text: str) -> list[int]:
        return self._tokenizer.frame([self._tokenizer.encode(normalise(text[:MOST_CHARACTERS]))[:MOST_TOKENS]])

    def embed(self, texts: Sequence[str]) -> Floats:
        vectors = np.array(self._encoder.run([self.ids(text) for text in texts]), np.float32)
        return unit_length(vectors.reshape(len(texts), self.words.shape[1]))


def _prepare(model: Pretrained, draft: Path) -> None:
    from kindword.inference.encoder_graph import write_encoder

    base = model.read()
    # The original BERT checkpoint has older names for the same weights.
    weights = {
        name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): values
        for name, values in base.weights.items()
    }
    write_encoder(base.config, weights, draft / "model.onnx")
    np.save(draft / "words.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
    shutil.copyfile(base.tokenizer, draft / "tokenizer.json")
