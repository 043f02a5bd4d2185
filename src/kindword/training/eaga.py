"""Emotion-aware graph attention (CARE, equations 4 and 5), for any backbone."""

import torch
from torch import Tensor, nn


class Eaga(nn.Module):
    """One lambda and two deltas for each concept word."""

    intensities: Tensor

    def __init__(self, intensities: Tensor) -> None:
        super().__init__()
        self.register_buffer("intensities", intensities)
        self.lambdas = nn.Parameter(torch.full_like(intensities, 0.5))
        self.delta1 = nn.Parameter(torch.ones_like(intensities))
        self.delta2 = nn.Parameter(torch.ones_like(intensities))

    def beta(self, words: Tensor, scores: Tensor) -> Tensor:
        """Equation 5. The weights are not renormalised."""
        related = (self.delta1[words] * scores).softmax(-1)
        intense = (self.delta2[words] * self.intensities[words]).softmax(-1)
        share = self.lambdas[words].clamp(0, 1)
        return share * related + (1 - share) * intense

    def forward(self, words: Tensor, scores: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 4. Words and scores are (batch, m), and vectors (batch, m, width); gives C_Y and beta."""
        beta = self.beta(words, scores)
        return (beta[..., None] * vectors).sum(-2), beta
