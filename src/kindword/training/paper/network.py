"""What the paper's backbone and every baseline have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from kindword.arrays import Floats
from kindword.labels import EMOTIONS
from kindword.training.paper.examples import Batch

WIDTH = 300
EMOTION_WIDTH = 50
DROPOUT = 0.1
UNKNOWN_WORD_SPREAD = 0.1

State = dict[str, Tensor]  # each with one row for each reply


class Dropout(nn.Module):
    """Four draws from each random number: on a CPU, PyTorch's own dropout is a tenth of a step."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        bits = torch.empty(-(-x.numel() // 4), dtype=torch.int64, device=x.device).random_(-(2**63), None)
        kept = bits.view(torch.int16)[: x.numel()].view(x.shape) >= round((DROPOUT - 0.5) * 2**16)
        return x * (kept.view(torch.uint8).to(x.dtype) / (1 - DROPOUT))


class EmotionCode(nn.Module):
    """The conditioner of a model with no latent concepts."""

    def forward(self, emotion: Tensor, words: Tensor, scores: Tensor, vectors: Tensor) -> tuple[Tensor, ...]:
        return one_hot(emotion, len(EMOTIONS)).float(), torch.zeros_like(vectors[:, 0]), torch.zeros_like(scores)


class Network(nn.Module, ABC):
    concept_tokens: Tensor

    def __init__(self, size: int, concept_tokens: Tensor) -> None:
        super().__init__()
        # A lookup's sparse gradient is added into the dense one that the optimisation loop keeps.
        self.source, self.target = (nn.Embedding(size, WIDTH, sparse=True) for _ in range(2))
        for table in (self.source, self.target):
            nn.init.normal_(table.weight, std=UNKNOWN_WORD_SPREAD)
        self.bias = nn.Parameter(torch.zeros(size))
        self.conditioner: nn.Module = EmotionCode()
        self.dropout = Dropout()
        self.register_buffer("concept_tokens", concept_tokens, persistent=False)

    def start_from(self, glove: Mapping[str, Floats], words: Sequence[str]) -> None:
        """Narrower vectors fill the leading columns."""
        if known := [token for token, word in enumerate(words) if word in glove]:
            vectors = np.stack([glove[words[token]][:WIDTH] for token in known])
            centred = torch.tensor(vectors - vectors.mean(0), device=self.bias.device)
            for table in (self.source, self.target):
                table.weight.data[known, : vectors.shape[1]] = centred

    def expect(self, replies: Sequence[Sequence[int]]) -> None:
        """Start from each word's frequency, which Adam's small steps would take thousands to learn."""
        counts = torch.tensor([token for reply in replies for token in reply]).bincount(minlength=len(self.bias))
        self.bias.data.copy_(((counts + 1) / (counts + 1).sum()).log())

    def conditioning(self, batch: Batch) -> Tensor:
        vectors = self.target(self.concept_tokens[batch.words])
        conditioning: Tensor = self.conditioner(batch.emotion, batch.words, batch.scores, vectors)[0]
        return conditioning

    @abstractmethod
    def loss(self, batch: Batch, progress: float) -> Tensor: ...

    @abstractmethod
    def log_probs(self, batch: Batch) -> Tensor:
        """Of each gold token, unsmoothed."""

    @abstractmethod
    def read(self, message: Tensor, conditioning: Tensor) -> State: ...

    @abstractmethod
    def step(self, state: State, token: Tensor) -> tuple[State, Tensor]:
        """The next state, and the next token's logits."""
