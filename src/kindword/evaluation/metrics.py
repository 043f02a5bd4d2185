"""CARE's automatic metrics, and intervals for shares."""

import math
from collections.abc import Sequence

import numpy as np

from kindword.concepts.conceptnet import Triple
from kindword.concepts.extraction import extract, lemmas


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


class EmotionJudge:
    """TF-IDF and class-balanced logistic regression. It only measures: it never labels, filters or reranks."""

    def __init__(self, labelled: Sequence[tuple[str, str]]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline

        self._model = make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
            LogisticRegression(class_weight="balanced", max_iter=1000),
        ).fit(*zip(*labelled, strict=True))

    def agrees(self, replies: Sequence[str], emotions: Sequence[str]) -> list[bool]:
        return list(map(bool, self._model.predict(replies) == np.array(emotions)))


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
