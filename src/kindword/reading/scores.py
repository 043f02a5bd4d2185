"""What the reader says about one passage."""

from dataclasses import dataclass

import numpy as np

from kindword.arrays import Floats, log_softmax
from kindword.labels import EMOTIONS, SITUATIONS, TAGS, Emotion
from kindword.reading.heads import COLUMNS, HEADS


@dataclass(frozen=True)
class Scores:
    logits: Floats

    def chances(self, head: str) -> Floats:
        return np.exp(log_softmax(self.logits[COLUMNS[head]]))

    def chance(self, head: str, label: str) -> float:
        return float(self.chances(head)[HEADS[head].index(label)])

    @property
    def mood(self) -> Emotion:
        return EMOTIONS[self.chances("mood").argmax()]

    @property
    def answer(self) -> Emotion:
        return EMOTIONS[self.chances("answer").argmax()]

    @property
    def situation(self) -> str:
        return SITUATIONS[self.chances("situation").argmax()]

    def tag(self, name: str) -> float:
        """Log-odds."""
        return float(self.logits[COLUMNS["tags"]][TAGS.index(name)])

    @property
    def danger(self) -> Floats:
        """The log-odds of at least `unsure`, of at least `high`, and of `imminent`."""
        levels = self.logits[COLUMNS["level"]]
        odds: Floats = np.logaddexp.accumulate(levels[::-1])[-2::-1] - np.logaddexp.accumulate(levels)[:-1]
        return odds
