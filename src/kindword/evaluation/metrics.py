"""CARE's automatic metrics, with their intervals."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kindword.arrays import Floats, Ints
from kindword.concepts.conceptnet import Triple
from kindword.concepts.extraction import extract, lemmas
from kindword.generation.words import words_of

RESAMPLES = 1000


class Commonsense:
    """Commonsense awareness: how many ConceptNet edges lead from a message to its reply."""

    def __init__(self, conceptnet: Sequence[Triple]) -> None:
        self._edges = {frozenset((triple.head, triple.tail)) for triple in conceptnet}
        self._entities = {end for edge in self._edges for end in edge}

    def count(self, message: str, reply: str) -> int:
        """A concept made only of words copied from the message does not count."""
        copied = set(lemmas(message))
        tails = [tail for tail in extract(reply, self._entities, None) if not copied.issuperset(tail.split())]
        return sum(
            frozenset((head, tail)) in self._edges for head in extract(message, self._entities) for tail in tails
        )

    def covers(self, message: str, response: str) -> bool:
        """Whether ConceptNet holds any edge from the message to its response."""
        return self.count(message, response) > 0


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def bootstrap(statistic: Callable[[Ints], float], count: int) -> Estimate:
    """A 95% interval. `statistic` takes how many times each item was drawn."""
    rng = np.random.default_rng(0)
    draws = [statistic(np.bincount(rng.integers(count, size=count), minlength=count)) for _ in range(RESAMPLES)]
    low, high = np.percentile(draws, [2.5, 97.5])
    return Estimate(statistic(np.ones(count, np.int64)), float(low), float(high))


def mean(values: Sequence[float]) -> Estimate:
    numbers = np.array(values, float)
    return bootstrap(lambda times: float(times @ numbers / len(numbers)), len(numbers))


def perplexity(log_probs: Sequence[Floats]) -> Estimate:
    """The exponential of the mean loss over all tokens; replies are what is resampled."""
    totals, lengths = np.array([(one.sum(), len(one)) for one in log_probs], float).T
    return bootstrap(lambda times: math.exp(-(times @ totals) / max(1, times @ lengths)), len(log_probs))


def distinct(replies: Sequence[str], size: int) -> Estimate:
    """Dist-n: distinct over total n-grams in the whole output."""
    numbers: dict[tuple[str, ...], int] = {}
    uses = [
        (row, numbers.setdefault(tuple(words[at : at + size]), len(numbers)))
        for row, words in enumerate(map(words_of, replies))
        for at in range(len(words) - size + 1)
    ]
    rows, ngrams = np.array(uses, np.int64).reshape(-1, 2).T

    def statistic(times: Ints) -> float:
        return float(np.count_nonzero(np.bincount(ngrams, times[rows])) / max(1, times[rows].sum()))

    # A resample repeats replies, which always lowers Dist-n, so only the interval's width is kept.
    value, low, high = bootstrap(statistic, len(replies))
    return Estimate(value, max(0, value - (high - low) / 2), min(1, value + (high - low) / 2))


def phrases_in(reply: str) -> list[str]:
    """Each run of three words."""
    words = re.findall(r"[\w']+", reply.lower())
    return [" ".join(words[at : at + 3]) for at in range(len(words) - 2)]


def wilson_interval(hits: int, total: int, z: float = 1.96) -> tuple[float, float]:
    centre = (hits + z * z / 2) / (total + z * z)
    spread = z * math.sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return centre - spread, centre + spread


def share(outcomes: Sequence[bool]) -> str:
    """A percentage with its 95% interval."""
    if not outcomes:
        return "-"
    low, high = wilson_interval(sum(outcomes), len(outcomes))
    return f"{sum(outcomes) / len(outcomes):.1%} ({abs(100 * low):.1f}-{100 * high:.1f})"
