"""The paper backbone in ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kindword.arrays import Floats
from kindword.generation.sampling import Decoding, Request, Step
from kindword.generation.words import PAD, STOP
from kindword.inference.session import Session, open_session

ENCODER = "encoder.onnx"
DECODER = "decoder.onnx"
EMBEDDINGS = "embeddings.safetensors"


class PaperDecoder:
    def __init__(self, folder: Path, embeddings: Floats) -> None:
        self._encoder, self._decoder = open_session(folder / ENCODER), open_session(folder / DECODER)
        self.embeddings = embeddings

    def start(self, requests: Sequence[Request]) -> "PaperDecoding":
        width = max(len(request.prompt) for request in requests)
        message = np.array([one.prompt[:-1] + (PAD,) * (width - len(one.prompt)) for one in requests], np.int64)
        context = {
            "memory": self._encoder.run(None, {"message": message})[0],
            "message": message,
            "conditioning": np.stack([request.conditioning for request in requests]),
        }
        return PaperDecoding(self._decoder, context)


class PaperDecoding(Decoding):
    """With one layer, reading the reply's few words again at each step costs less than the output layer does."""

    def __init__(self, session: Session, context: dict[str, Floats]) -> None:
        self._session, self._context = session, context
        self._fed: list[list[int]] = [[] for _ in context["message"]]

    def step(self, rows: Sequence[int], tokens: Sequence[int]) -> list[Step]:
        for row, token in zip(rows, tokens, strict=True):
            self._fed[row].append(token)
        inputs = {name: values[list(rows)] for name, values in self._context.items()}
        (logits,) = self._session.run(None, inputs | {"reply": np.array([self._fed[row] for row in rows], np.int64)})
        return word_steps(logits)


def word_steps(logits: Floats) -> list[Step]:
    """A reply never holds padding, the unknown word or a second start."""
    tokens = np.arange(STOP, logits.shape[1])
    return [Step(tokens, row[STOP:]) for row in logits]
