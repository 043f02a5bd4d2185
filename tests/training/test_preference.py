import numpy as np
import pytest
import torch

from kindword.concepts.latent import LatentConcepts
from kindword.labels import Emotion
from kindword.training.packing import Answer, Batch, Packed
from kindword.training.preference import approval_loss, ranking_loss, worth_copying

# A written reply, two drafts in its emotion and one in another, each of one token after a prompt of two.
ANSWERS = (Answer(Emotion.JOY, ""), Answer(Emotion.JOY, "", 2), Answer(Emotion.JOY, "", 0), Answer(Emotion.FEAR, "", 1))
CONCEPTS = [LatentConcepts(np.zeros(1, int), np.zeros(1), [], [])] * 4
BATCH = Batch(
    [Packed([0] * 6, [0, 1, 2, 2, 2, 2], [0, 0, 1, 2, 3, 4], [0] * 4, ANSWERS, CONCEPTS)], torch.device("cpu")
)


def pull(loss):
    values = torch.zeros(4, requires_grad=True)
    return (-torch.autograd.grad(loss(BATCH, values), values)[0]).sign().tolist()


def test_only_written_replies_and_the_best_drafts_are_copied():
    assert worth_copying(BATCH).tolist() == [True, True, False, False]


def test_a_draft_is_ranked_only_against_drafts_in_its_own_emotion():
    assert pull(ranking_loss) == [0, 1, -1, 0]


def test_approval_follows_the_rating():
    assert pull(approval_loss) == [0, 1, -1, 0]
    assert approval_loss(BATCH, torch.zeros(4)).item() == pytest.approx(3 * np.log(2))
