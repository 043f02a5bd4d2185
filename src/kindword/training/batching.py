"""Batches of similar lengths, so that little of each is padding."""

import random
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, islice
from typing import TypeVar

import torch
from torch import Tensor

Item = TypeVar("Item")


def batches_by_length(
    items: Iterable[Item], length: Callable[[Item], int], tokens: int, rng: random.Random
) -> list[list[Item]]:
    """Shuffled batches of about `tokens` tokens each."""
    batches: list[list[Item]] = [[]]
    for item in sorted(items, key=lambda item: (length(item), rng.random())):
        if batches[-1] and length(item) * (len(batches[-1]) + 1) > tokens:
            batches.append([])
        batches[-1].append(item)
    rng.shuffle(batches)
    return batches


def for_steps(epoch: Callable[[], list[list[Item]]], steps: int | None) -> list[list[Item]]:
    """As many epochs as fill `steps`, or just one."""
    return list(islice(chain.from_iterable(epoch() for _ in count()), steps)) if steps else epoch()


def padded(rows: Sequence[Sequence[int]], fill: int) -> Tensor:
    width = max(len(row) for row in rows)
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows])
