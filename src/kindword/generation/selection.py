"""Choosing among the drafts that passed the screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from kindword.concepts.extraction import content_lemmas
from kindword.generation.generator import Candidate
from kindword.labels import Emotion
from kindword.reading.scores import Scores
from kindword.results import Concept

# The phrase that the shipped model leans on most in each emotion. It is safe, and so would win too often.
STOCK_PHRASES = {
    Emotion.NEUTRAL: "would you like",
    Emotion.JOY: "i'm glad you",
    Emotion.SADNESS: "that's a lot",
    Emotion.SURPRISE: "how are you",
    Emotion.FEAR: "worried about how",
    Emotion.ANGER: "i hate that",
}


@dataclass(frozen=True)
class Weights:
    """In the proportions that recipes/selection.py fits, but for the last three, which raters ignore."""

    approval: float = 1.0
    fluency: float = 1.4
    stutter: float = -0.2
    stock: float = -0.25
    emotion: float = 0.15
    concepts: float = 0.4


def merits(candidate: Candidate, scores: Scores, emotion: Emotion, concepts: Sequence[Concept]) -> dict[str, float]:
    """One figure for each field of `Weights`."""
    words = content_lemmas(candidate.text)
    return {
        "approval": candidate.approval,
        "fluency": candidate.fluency,
        "emotion": math.log(scores.chance("mood", emotion) + 1e-3),
        "concepts": min(2, len({one.concept for one in concepts} & set(words))),
        "stock": STOCK_PHRASES[emotion] in candidate.text.lower(),
        "stutter": len(words) - len(set(words)),
    }


def worth(merit: dict[str, float], weights: Weights) -> float:
    return float(sum(getattr(weights, name) * value for name, value in merit.items()))
