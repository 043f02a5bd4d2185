"""Learning from ratings of the model's own drafts, which teach it what it tends to get wrong."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from kindword.training.packing import BEST_RATING, COPIED_RATINGS, UNRATED, Batch

# A gap of 0.25 in mean log-probability counts as one unit of log-odds.
SHARPNESS = 4.0


def worth_copying(batch: Batch) -> Tensor:
    """For each token."""
    return torch.isin(batch.ratings, batch.ratings.new_tensor(COPIED_RATINGS))[batch.reply_of_token]


def ranking_loss(batch: Batch, log_probs: Tensor) -> Tensor:
    """Of two drafts for one message and emotion, the better rated should be the likelier."""
    fluency = batch.by_reply(log_probs)
    lead = _leads(batch)
    return (lead * softplus(SHARPNESS * (fluency[None] - fluency[:, None]))).sum() / len(batch.ids)


def approval_loss(batch: Batch, approvals: Tensor) -> Tensor:
    """A draft's mean approval is the log-odds of its rating, as a share of the best."""
    rated = batch.ratings != UNRATED
    shares = batch.ratings[rated] / BEST_RATING
    return binary_cross_entropy_with_logits(batch.by_reply(approvals)[rated], shares, reduction="sum") / len(batch.ids)


def _leads(batch: Batch) -> Tensor:
    """By how much each draft's rating is ahead of each rival's, as a share of the best."""
    rated = batch.ratings != UNRATED
    rivals = (batch.messages[:, None] == batch.messages) & (batch.emotions[:, None] == batch.emotions)
    return torch.relu(batch.ratings[:, None] - batch.ratings) * (rivals & rated[:, None] & rated) / BEST_RATING
