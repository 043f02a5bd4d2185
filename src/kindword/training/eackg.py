"""The emotional triplets that turn ConceptNet into the EA-CKG, found by two-step PPMI."""

from collections.abc import Container, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kindword.concepts.conceptnet import Triple
from kindword.concepts.extraction import extract
from kindword.corpus import Pair
from kindword.labels import EMOTIONS

ALPHA = 0.75
Counts = NDArray[np.float64]


def smoothed(counts: Counts, alpha: float = ALPHA) -> Counts:
    powered: Counts = counts**alpha
    return powered / float(powered.sum())


def ppmi(joint: Counts, first: Counts, second: Counts) -> Counts:
    """Equation 1, from the joint probability and the two (smoothed) marginals."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.fmax(np.log2(joint / (first * second)), 0)


def least_count_for(pairs: int) -> int:
    """The paper's 5 suits 1.5M pairs. Under 3, a link is one writer's accident."""
    return max(3, round(5 * (pairs / 1.5e6) ** 0.5))


def emotional_triplets(pairs: Sequence[Pair], known: Container[str]) -> list[Triple]:
    columns: dict[str, int] = {}
    found = [
        [[columns.setdefault(concept, len(columns)) for concept in extract(text, known)] for text in texts]
        for texts in ((pair.message for pair in pairs), (pair.response for pair in pairs))
    ]
    messages, responses = (_incidence(rows, len(columns)) for rows in found)

    together = (messages.T @ responses).tocoo()
    strength = ppmi(
        together.data / together.sum(),
        smoothed(together.sum(axis=1))[together.row],
        smoothed(together.sum(axis=0))[together.col],
    )
    kept = (together.data >= least_count_for(len(pairs))) & (strength >= 1) & (together.row != together.col)
    if not kept.any():
        return []
    heads, tails = together.row[kept], together.col[kept]

    felt = np.array([EMOTIONS.index(pair.emotion) for pair in pairs])
    by_emotion = np.stack(
        [(messages[felt == e].T @ responses[felt == e]).tocsr()[heads, tails] for e in range(len(EMOTIONS))],
        axis=1,
    )
    joint = by_emotion / by_emotion.sum()
    leaning = ppmi(joint, smoothed(by_emotion.sum(axis=1))[:, None], joint.sum(axis=0))
    second, best = np.sort(leaning, axis=1)[:, -2:].T
    names = list(columns)
    return [
        Triple(names[heads[row]], EMOTIONS[leaning[row].argmax()], names[tails[row]])
        for row in np.flatnonzero((best >= 1) & (best - second >= 1))
    ]


def _incidence(rows: list[list[int]], width: int) -> sparse.csr_array:
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter((column for row in rows for column in row), np.int64)
    return sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), width))
