"""Pairs as tokens and latent concepts, and batches of them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from kindword.concepts.latent import Finder
from kindword.corpus import Pair
from kindword.generation.words import PAD, START, WordTokenizer
from kindword.labels import EMOTIONS, Emotion
from kindword.reading.normaliser import normalise
from kindword.training.batching import padded

# Pairs are sorted by length only within pools of this many batches, so that each epoch's batches differ.
POOL = 60
# Within a pool, this many batches with responses of a like length are sorted again by their messages.
BAND = 5


@dataclass(frozen=True, slots=True)
class Example:
    message: Sequence[int]
    reply: Sequence[int]
    emotion: int
    words: NDArray[np.int32]
    scores: NDArray[np.float16]


def example_of(pair: Pair, tokenizer: WordTokenizer, finder: Finder) -> Example:
    emotion = pair.emotion or Emotion.NEUTRAL
    found = finder.find(normalise(pair.message), emotion)
    return Example(
        tokenizer.prompt([pair.message])[:-1],
        tokenizer.reply(pair.response),
        EMOTIONS.index(emotion),
        found.words.astype(np.int32),
        found.scores.astype(np.float16),
    )


def shuffled_batches(pairs: Sequence[Pair], size: int, rng: random.Random) -> list[list[Pair]]:
    shuffled = rng.sample(pairs, len(pairs))
    batches = []
    for start in range(0, len(pairs), POOL * size):
        pool = sorted(shuffled[start : start + POOL * size], key=lambda pair: len(pair.response))
        for first in range(0, len(pool), BAND * size):
            band = sorted(pool[first : first + BAND * size], key=lambda pair: len(pair.message))
            batches += [band[at : at + size] for at in range(0, len(band), size)]
    rng.shuffle(batches)
    return batches


class Batch:
    def __init__(self, examples: Sequence[Example], device: torch.device) -> None:
        self.message = padded([one.message for one in examples], PAD).to(device)
        self.previous = padded([[START, *one.reply[:-1]] for one in examples], PAD).to(device)
        reply = padded([one.reply for one in examples], PAD).to(device)
        self.real = reply != PAD
        self.gold = reply[self.real]  # (tokens,)
        self.rows = self.real.nonzero()[:, 0]  # each token's example
        self.emotion = torch.tensor([one.emotion for one in examples], device=device)
        self.words = torch.tensor(np.stack([one.words for one in examples]), device=device).long()
        self.scores = torch.tensor(np.stack([one.scores for one in examples]), device=device).float()
