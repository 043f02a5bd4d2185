"""Cheap guesses at a reply's next token, from the training replies and the person's own words.

A guess only saves time: the token is sampled from the model all the same.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from kindword.arrays import Weights
from kindword.labels import EMOTIONS, Emotion

CONTEXT = 4
LEAST_USES = 8
GUESSES = 4
# Sampling is cooler than the training text.
SHARPNESS = 1.5
# That a reply goes on as the message does, after matching this many of its tokens.
CHANCE_OF_AN_ECHO = (0.1, 0.5, 0.7, 0.8)
START = -1

_TURNED = {
    "i": "you", "me": "you", "we": "you", "us": "you", "my": "your", "our": "your", "mine": "yours", "am": "are",
    "i'm": "you're", "im": "you're", "i've": "you've", "ive": "you've", "myself": "yourself",
}  # fmt: skip


def echo_of(message: str) -> str:
    """The message as a listener would say it back."""
    return " " + re.sub(
        r"[\w']+", lambda word: _TURNED.get(word[0].lower(), word[0]), message[:1].lower() + message[1:]
    )


def _context(emotion: Emotion, written: Sequence[int], size: int) -> tuple[int, ...]:
    return (EMOTIONS.index(emotion), *[START] * (CONTEXT - min(size, len(written))), *written[-size:])


@dataclass(frozen=True)
class Phrasebook:
    places: dict[tuple[int, ...], int] = field(default_factory=dict)
    tokens: list[list[int]] = field(default_factory=list)
    chances: list[list[float]] = field(default_factory=list)

    @classmethod
    def of(cls, weights: Weights) -> "Phrasebook":
        places = {tuple(context): at for at, context in enumerate(weights["contexts"].tolist())}
        return cls(places, weights["tokens"].tolist(), weights["chances"].tolist())

    def guesses(self, emotion: Emotion, echo: Sequence[int], written: Sequence[int]) -> dict[int, float]:
        contexts = (_context(emotion, written, size) for size in range(CONTEXT, 0, -1))
        at = next((self.places[context] for context in contexts if context in self.places), None)
        phrases = {} if at is None else dict(zip(self.tokens[at], self.chances[at], strict=True))
        matched, echoed = _echoed(echo, written)
        share = CHANCE_OF_AN_ECHO[matched] * (1 - 0.7 * max(phrases.values(), default=0))
        guesses = {token: chance * (1 - share) for token, chance in phrases.items() if token != START}
        return guesses | {echoed: guesses.get(echoed, 0) + share}


def count_phrases(replies: Iterable[tuple[Emotion, Sequence[int]]]) -> Weights:
    """The likeliest tokens after each common context. A reply's end is stored as START, and never guessed."""
    following: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
    for emotion, reply in replies:
        for at, token in enumerate([*reply, START]):
            for context in {_context(emotion, reply[:at], size) for size in range(1, CONTEXT + 1)}:
                following[context][token] += 1
    common = {context: uses for context, uses in following.items() if uses.total() >= LEAST_USES}
    tokens, chances = np.full((len(common), GUESSES), START, np.int32), np.zeros((len(common), GUESSES), np.float16)
    for row, uses in enumerate(common.values()):
        total = sum(count**SHARPNESS for count in uses.values()) * (1 + 2 / uses.total())
        for column, (token, count) in enumerate(uses.most_common(GUESSES)):
            tokens[row, column], chances[row, column] = token, count**SHARPNESS / total
    return {"contexts": np.array(list(common), np.int32), "tokens": tokens, "chances": chances}


def _echoed(echo: Sequence[int], written: Sequence[int]) -> tuple[int, int]:
    """How many of the last tokens match somewhere in the message, and its token after the best match."""
    best = 0, echo[0] if echo else START
    for at in range(1, len(echo)):
        matched = 0
        while matched < min(at, len(written), 3) and echo[at - 1 - matched] == written[-1 - matched]:
            matched += 1
        if matched > best[0]:
            best = matched, echo[at]
    return best
