"""`auto`: the emotion that a kind friend would answer with."""

from typing import NamedTuple

import numpy as np

from kindword.arrays import Floats, log_softmax
from kindword.labels import EMOTIONS, Emotion
from kindword.reading.scores import Scores
from kindword.safety.tone import PAINED

# The generator understands more, and the reader still corrects some of its slips.
READER_WEIGHT = 0.5
# Gladness at pain hurts far more than calm at good news, so joy must be clearly the likeliest.
LEAST_CHANCE_OF_JOY = 0.8
# For the same reason, cheer is screened out at this chance of pain.
LEAST_CHANCE_OF_PAIN = 0.3


class Auto(NamedTuple):
    emotion: Emotion
    pained: bool  # whether the person may be


def kind_emotion(leaning: Floats, scores: Scores) -> Auto:
    """From the generator's logits for each emotion, and the reader's scores."""
    chances = np.exp(log_softmax(leaning + READER_WEIGHT * np.log(scores.chances("answer") + 1e-4)))
    best = EMOTIONS[chances.argmax()]
    pain = chances[np.isin(EMOTIONS, PAINED)].sum()
    # The reader alone, beside a generator with no leaning, gives some chance to everything.
    pained = best in PAINED or (leaning.any() and pain >= LEAST_CHANCE_OF_PAIN)
    return Auto(Emotion.NEUTRAL if best == Emotion.JOY and chances.max() < LEAST_CHANCE_OF_JOY else best, bool(pained))
