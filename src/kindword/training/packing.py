"""Training sequences in which a message is read once for all of its replies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from kindword.concepts.latent import Finder, LatentConcepts
from kindword.generation.prompt import ChatTokenizer
from kindword.labels import EMOTIONS, Emotion
from kindword.reading.normaliser import normalise
from kindword.training.batching import padded

UNRATED = -1
BEST_RATING = 2
# A written reply is worth copying, and so is a draft with the best rating.
COPIED_RATINGS = (UNRATED, BEST_RATING)


class Answer(NamedTuple):
    emotion: Emotion
    text: str
    rating: int = UNRATED  # from 0 to 2, where the text is one of the model's own drafts
    finished: bool = True  # or it is only the start of a reply

    @property
    def is_a_model(self) -> bool:
        """Whether the trained model should write whole replies like it."""
        return self.finished and self.rating in COPIED_RATINGS


@dataclass(frozen=True)
class Exchange:
    turns: tuple[str, ...]  # alternating, and ending on the person's message
    replies: tuple[Answer, ...]


@dataclass(frozen=True)
class Packed:
    ids: list[int]
    positions: list[int]
    branches: list[int]  # 0 on the prompt, n on the nth reply
    gold: list[int]  # each reply position's next token
    answers: tuple[Answer, ...]
    concepts: list[LatentConcepts]


def pack(exchange: Exchange, tokenizer: ChatTokenizer, finder: Finder) -> Packed:
    *ids, cue = tokenizer.prompt(exchange.turns)
    start = len(ids)
    positions, branches, gold = list(range(start)), [0] * start, []
    for branch, answer in enumerate(exchange.replies, 1):
        reply = tokenizer.reply(answer.text)[: None if answer.finished else -1]
        ids += [cue, *reply[:-1]]
        positions += range(start, start + len(reply))
        branches += [branch] * len(reply)
        gold += reply
    concepts = [finder.find(normalise(exchange.turns[-1]), answer.emotion) for answer in exchange.replies]
    return Packed(ids, positions, branches, gold, exchange.replies, concepts)


class Batch:
    def __init__(self, rows: Sequence[Packed], device: torch.device) -> None:
        def stacked(values: object) -> Tensor:
            return torch.tensor(np.array(values), device=device)

        self.ids = padded([row.ids for row in rows], 0).to(device)
        self.positions = padded([row.positions for row in rows], 0).to(device)
        branches = padded([row.branches for row in rows], -1).to(device)
        # A reply sees the prompt and itself, and none of the other replies.
        self.visible = ((branches[:, None] == 0) | (branches[:, None] == branches[..., None])).tril()
        self.in_reply = branches > 0
        self.ends_prompt = (branches == 0) & (branches.roll(-1, 1) == 1)
        self.first_replies = stacked(np.cumsum([0, *(len(row.answers) for row in rows[:-1])]))
        self.reply_of_token = (branches - 1 + self.first_replies[:, None])[self.in_reply]
        self.gold = stacked([token for row in rows for token in row.gold])

        # These have one entry for each reply.
        self.messages = stacked([at for at, row in enumerate(rows) for _ in row.answers])
        self.emotions = stacked([EMOTIONS.index(answer.emotion) for row in rows for answer in row.answers])
        self.ratings = stacked([answer.rating for row in rows for answer in row.answers])
        self.words = stacked([found.words for row in rows for found in row.concepts])
        self.scores = stacked([found.scores for row in rows for found in row.concepts])

    def by_reply(self, of_tokens: Tensor) -> Tensor:
        """The mean over each reply's tokens."""
        totals = of_tokens.new_zeros(len(self.emotions)).index_add(0, self.reply_of_token, of_tokens)
        return totals / self.reply_of_token.bincount()
