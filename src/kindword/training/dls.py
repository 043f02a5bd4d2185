"""Dynamic label smoothing, for any backbone, in a closed form that needs no dense target."""

from torch import Tensor

SMOOTHING = 0.1
CONCEPT_SMOOTHING = 0.08


def dls_loss(logits: Tensor, gold: Tensor, concepts: Tensor, progress: float) -> Tensor:
    """The mean cross-entropy with DLS's target, which differs from the paper's KL loss by a constant.

    Logits are (tokens, words), gold is (tokens,) and concepts are (tokens, m) distinct words. The gold word
    keeps 0.9. The concepts' total goes from their uniform share at progress 0 to 0.08 at progress 1.
    """
    rivals = concepts != gold[:, None]
    concept_count = rivals.sum(-1)
    other_count = logits.shape[-1] - 1 - concept_count
    uniform_share = SMOOTHING * concept_count / (logits.shape[-1] - 1)
    concept_share = (1 - progress) * uniform_share + progress * CONCEPT_SMOOTHING

    picked = logits.gather(-1, gold[:, None])[:, 0]
    concept_sum = (logits.gather(-1, concepts) * rivals).sum(-1)
    other_sum = logits.sum(-1) - picked - concept_sum
    expected = (
        (1 - SMOOTHING) * picked
        + concept_share * concept_sum / concept_count.clamp(min=1)
        + (SMOOTHING - concept_share) * other_sum / other_count.clamp(min=1)
    )
    loss: Tensor = (logits.logsumexp(-1) - expected).mean()
    return loss
