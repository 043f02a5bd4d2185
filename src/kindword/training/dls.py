"""Dynamic label smoothing, for any backbone, in a closed form that needs no dense target."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from kindword.run_settings import LABEL_SMOOTHING, Ablation, Training


class Target(NamedTuple):
    """Each token's target distribution: `everywhere` on all words, plus `extra` on a few `words`."""

    everywhere: Tensor  # (tokens,)
    words: Tensor  # (tokens, few)
    extra: Tensor  # (tokens, few)


@dataclass(frozen=True)
class Smoothing:
    total: float = LABEL_SMOOTHING  # what the gold word gives up
    concepts: float | None = Training.smoothing  # the latent concepts' part of that at the end; None keeps it uniform

    def target(self, gold: Tensor, concepts: Tensor, size: int, progress: float) -> Target:
        """Gold is (tokens,), and concepts are (tokens, m) distinct words among `size`.

        The concepts' total moves from their uniform share at progress 0 to `self.concepts` at progress 1.
        """
        rivals = concepts != gold[:, None]
        count = rivals.sum(-1)
        share = self.total * count / (size - 1)
        if self.concepts is not None:
            share = (1 - progress) * share + progress * self.concepts * (count > 0)
        everywhere = (self.total - share) / (size - 1 - count).clamp(min=1)
        on_concepts = rivals * (share / count.clamp(min=1) - everywhere)[:, None]
        on_gold = (1 - self.total - everywhere)[:, None]
        return Target(everywhere, torch.cat([gold[:, None], concepts], -1), torch.cat([on_gold, on_concepts], -1))

    def loss(self, logits: Tensor, gold: Tensor, concepts: Tensor, progress: float) -> Tensor:
        """The mean cross-entropy with the target, which differs from the paper's KL loss by a constant."""
        everywhere, words, extra = self.target(gold, concepts, logits.shape[-1], progress)
        expected = everywhere * logits.sum(-1) + (extra * logits.gather(-1, words)).sum(-1)
        return (logits.logsumexp(-1) - expected).mean()


UNSMOOTHED = Smoothing(0, None)


def smoothing_for(settings: Training) -> Smoothing:
    if Ablation.DLS_LS in settings.without:
        return Smoothing(concepts=None)
    return UNSMOOTHED if Ablation.DLS in settings.without else Smoothing(concepts=settings.smoothing)
