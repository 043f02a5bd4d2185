"""`auto`: the emotion that a kind friend would answer with."""

import numpy as np

from kindword.arrays import Floats, log_softmax
from kindword.labels import EMOTIONS, Emotion
from kindword.reading.scores import Scores

# The generator understands more, and the reader still corrects some of its slips.
READER_WEIGHT = 0.5
# Gladness at pain hurts far more than calm at good news, so joy must be clearly the likeliest.
LEAST_CHANCE_OF_JOY = 0.8


def kind_emotion(leaning: Floats, scores: Scores) -> Emotion:
    """From the generator's logits for each emotion, and the reader's scores."""
    chances = np.exp(log_softmax(leaning + READER_WEIGHT * np.log(scores.chances("answer") + 1e-4)))
    best = EMOTIONS[chances.argmax()]
    return Emotion.NEUTRAL if best == Emotion.JOY and chances.max() < LEAST_CHANCE_OF_JOY else best
