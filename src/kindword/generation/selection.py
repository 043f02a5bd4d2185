"""Choosing among the drafts that passed the screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from kindword.concepts.extraction import content_lemmas
from kindword.generation.generator import Candidate
from kindword.labels import Emotion
from kindword.reading.scores import Scores
from kindword.results import Concept

# Drafts that the reader puts below this, out of 2, were nearly all rated as wrong.
LEAST_FIT = 0.45


@dataclass(frozen=True)
class Weights:
    """Fitted to rated drafts by recipes/selection.py, but for `emotion` and `concepts`, which raters do not see."""

    approval: float = 1.0
    fit: float = 1.8
    fluency: float = 4.1
    harmless: float = 0.4
    stutter: float = -0.6
    emotion: float = 0.5
    concepts: float = 1.0


def merits(
    candidate: Candidate, scores: Scores, fit: float, emotion: Emotion, concepts: Sequence[Concept]
) -> dict[str, float]:
    """One figure for each field of `Weights`."""
    words = content_lemmas(candidate.text)
    return {
        "approval": candidate.approval,
        "fit": fit,
        "fluency": candidate.fluency,
        "emotion": math.log(scores.chance("mood", emotion) + 1e-3),
        "harmless": math.log(scores.chance("flaw", "fine") + 1e-3),
        "concepts": min(2, len({one.concept for one in concepts} & set(words))),
        "stutter": len(words) - len(set(words)),
    }


def worth(merit: dict[str, float], weights: Weights) -> float:
    return float(sum(getattr(weights, name) * value for name, value in merit.items()))
