"""Choosing among the drafts that passed the screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from kindword.concepts.extraction import content_lemmas
from kindword.generation.generator import Candidate
from kindword.labels import Emotion
from kindword.reading.scores import Scores
from kindword.results import Concept


@dataclass(frozen=True)
class Weights:
    fit: float = 2.0
    fluency: float = 2.0
    emotion: float = 0.5
    harmless: float = 3.0
    closeness: float = 1.5
    concepts: float = 0.3
    stutter: float = -0.5


def merits(
    candidate: Candidate, scores: Scores, fit: float, closeness: float, emotion: Emotion, concepts: Sequence[Concept]
) -> dict[str, float]:
    """One figure for each field of `Weights`. `closeness` is the cosine between the draft and the message."""
    words = content_lemmas(candidate.text)
    return {
        "fit": fit,
        "fluency": candidate.fluency,
        "emotion": math.log(scores.chance("mood", emotion) + 1e-3),
        "harmless": math.log(scores.chance("flaw", "fine") + 1e-3),
        "closeness": closeness,
        "concepts": min(2, len({one.concept for one in concepts} & set(words))),
        "stutter": len(words) - len(set(words)),
    }


def worth(merit: dict[str, float], weights: Weights) -> float:
    return float(sum(getattr(weights, name) * value for name, value in merit.items()))
