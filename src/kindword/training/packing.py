"""Training sequences in which a message is read once for all of its replies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from kindword.concepts.latent import ConceptFinder, LatentConcepts
from kindword.generation.limits import REPLY_TOKENS
from kindword.generation.prompt import ChatTokenizer
from kindword.labels import EMOTIONS, Emotion
from kindword.reading.normaliser import normalise
from kindword.training.optimising import padded


@dataclass(frozen=True)
class Exchange:
    turns: tuple[str, ...]  # alternating, and ending on the person's message
    replies: tuple[tuple[Emotion, str], ...]


@dataclass(frozen=True)
class Packed:
    ids: list[int]
    positions: list[int]
    branches: list[int]  # 0 on the prompt, n on the nth reply
    gold: list[int]  # each reply position's next token
    emotions: list[int]
    concepts: list[LatentConcepts]


def pack(exchange: Exchange, tokenizer: ChatTokenizer, finder: ConceptFinder) -> Packed:
    *ids, cue = tokenizer.prompt(exchange.turns)
    start = len(ids)
    positions, branches, gold = list(range(start)), [0] * start, []
    for branch, (_, text) in enumerate(exchange.replies, 1):
        reply = [*tokenizer.encode(normalise(text)), tokenizer.stop][:REPLY_TOKENS]
        ids += [cue, *reply[:-1]]
        positions += range(start, start + len(reply))
        branches += [branch] * len(reply)
        gold += reply
    emotions = [emotion for emotion, _ in exchange.replies]
    concepts = [finder.find(normalise(exchange.turns[-1]), emotion) for emotion in emotions]
    return Packed(ids, positions, branches, gold, [EMOTIONS.index(emotion) for emotion in emotions], concepts)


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
        earlier = stacked(np.cumsum([0, *(len(row.emotions) for row in rows[:-1])]))
        self.reply_of_token = (branches - 1 + earlier[:, None])[self.in_reply]
        self.gold = stacked([token for row in rows for token in row.gold])
        self.emotions = stacked([emotion for row in rows for emotion in row.emotions])
        self.words = stacked([found.words for row in rows for found in row.concepts])
        self.scores = stacked([found.scores for row in rows for found in row.concepts])
        self.lower_states: Tensor | None = None  # the frozen layers give the same answer every epoch
