"""A trained adapter in PyTorch at full precision: the reference for the quantised runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from kindword.arrays import Floats, Ints
from kindword.errors import SetupError
from kindword.generation.model_folder import ADAPTER, GeneratorConfig
from kindword.generation.sampling import Decoding, Request, Step
from kindword.training.pretrained import AdaptedModel


class TorchDecoder:
    """It keeps no cache, and reads the whole sequence again at each step."""

    def __init__(self, folder: Path) -> None:
        base, weights = GeneratorConfig.load(folder).base, load_file(folder / ADAPTER)
        if base is None:
            raise SetupError(f"{folder} has the paper backbone, and no adapter.")
        self.vocabulary: Ints = weights["vocabulary"].numpy()
        downs = [weight for name, weight in weights.items() if name.endswith("q_proj.down")]
        self._model = AdaptedModel(base.fetch(), len(downs), len(downs[0]), torch.float32)
        for name, parameter in self._model.trained_weights().items():
            parameter.data.copy_(weights[name])
        self.embeddings: Floats = self._model.embeddings.numpy()

    @torch.no_grad()
    def logits(self, request: Request, reply: Sequence[int]) -> tuple[Ints, Floats]:
        """The possible tokens, and their logits after the prompt and after each token of `reply`."""
        ids = torch.tensor([[*request.prompt, *reply]])
        positions = torch.arange(ids.shape[1])[None]
        visible = torch.ones(1, ids.shape[1], ids.shape[1], dtype=torch.bool).tril()
        in_reply = positions >= len(request.prompt) - 1
        conditioning = in_reply[..., None] * torch.tensor(request.conditioning)
        states = self._model.upper(self._model.lower(ids, positions, visible), conditioning, positions, visible)
        tokens = np.concatenate(
            [self.vocabulary, np.setdiff1d(np.array(request.own_tokens, np.int64), self.vocabulary)]
        )
        return tokens, (states[in_reply] @ self._model.embeddings[torch.tensor(tokens)].T).numpy()

    def start(self, requests: Sequence[Request]) -> "TorchDecoding":
        return TorchDecoding(self, requests)


class TorchDecoding(Decoding):
    def __init__(self, decoder: TorchDecoder, requests: Sequence[Request]) -> None:
        self._decoder, self._requests = decoder, requests
        self._fed: list[list[int]] = [[] for _ in requests]

    def step(self, rows: Sequence[int], tokens: Sequence[int]) -> list[Step]:
        for row, token in zip(rows, tokens, strict=True):
            self._fed[row].append(token)
        results = (self._decoder.logits(self._requests[row], self._fed[row][1:]) for row in rows)
        return [Step(possible, logits[-1]) for possible, logits in results]
