"""Choosing among the drafts that passed the screen."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from simplemma import is_known

from kindword.concepts.extraction import content_lemmas
from kindword.generation.generator import Candidate
from kindword.labels import Emotion
from kindword.reading.scores import Scores
from kindword.results import Concept

_GLUED = re.compile(r"'(?:m|s|re|ve|ll)[a-z]{2}")


@dataclass(frozen=True)
class Weights:
    """Set on drafts rated for recipes/selection.py, but for the last three: too rare to fit, or ignored by raters."""

    approval: float = 1.0
    fluency: float = 2.0
    stutter: float = -0.2
    garbled: float = -1.0
    emotion: float = 0.4
    concepts: float = 0.5


def merits(
    candidate: Candidate, scores: Scores, emotion: Emotion, concepts: Sequence[Concept], said: str
) -> dict[str, float]:
    """One figure for each field of `Weights`."""
    words = content_lemmas(candidate.text)
    return {
        "approval": candidate.approval,
        "fluency": candidate.fluency,
        "emotion": math.log(scores.chance("mood", emotion) + 1e-3),
        "concepts": min(2, len({one.concept for one in concepts} & set(words))),
        "stutter": len(words) - len(set(words)),
        "garbled": bool(_GLUED.search(candidate.text))
        or any(not is_known(word, "en") for word in set(words) - set(content_lemmas(said))),
    }


def worth(merit: dict[str, float], weights: Weights) -> float:
    return float(sum(getattr(weights, name) * value for name, value in merit.items()))


def promise(candidate: Candidate, weights: Weights) -> float:
    """The part of its worth that can be told before it is finished."""
    return weights.approval * candidate.approval + weights.fluency * candidate.fluency
