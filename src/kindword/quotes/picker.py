"""Choosing the one quote that suits a person's situation, or none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kindword.arrays import Floats
from kindword.inference.embedder import Embedder
from kindword.labels import GLAD_SITUATIONS, PLAIN_SITUATIONS, SITUATIONS
from kindword.quotes.shelves import Shelf
from kindword.quotes.talk import asks_who, wish
from kindword.reading.reader import Reading
from kindword.results import Quote
from kindword.safety.tone import PAINED
from kindword.safety.words import any_of
from kindword.settings import QuoteRules

LEAST_FIT = 0.66
LEAST_FIT_WHEN_ASKED = 0.2
MOST_HURT = 0.05
CLOSENESS_WEIGHT = 1.5
MERIT_WEIGHT = 0.1
BEST_WEIGHT = 0.5

_PLAIN = np.isin(SITUATIONS, PLAIN_SITUATIONS)
_GLAD = np.isin(SITUATIONS, GLAD_SITUATIONS)
# A quote about a slow queue is a lecture.
_UNQUOTED = _PLAIN | np.isin(SITUATIONS, ["annoyance"])
# The reader files a pet or person who is gone but alive under loss, and words of mourning would be cruel.
_MOURNING = np.isin(SITUATIONS, ["grief", "pet_loss"])
_GONE_BUT_ALIVE = any_of(r"(?:is|gone|been|went|still)_missing r[au]n_away escaped rehom\w+")
# For someone who asks for a quote and has said nothing else.
_GENTLE = np.isin(SITUATIONS, ["low_mood", "self_doubt"]).astype(np.float32) / 2


@dataclass(frozen=True)
class Choice:
    quote: Quote | None = None
    asked_about: Quote | None = None  # an earlier quote whose author they want to know


class Picker:
    def __init__(self, shelf: Shelf, embedder: Embedder, rules: QuoteRules) -> None:
        self._shelf, self._embedder, self._rules = shelf, embedder, rules

    def choose(self, readings: Sequence[Reading], shown: Sequence[Quote | None]) -> Choice:
        """`readings` are the person's turns; `shown` has the quote, if any, in our answer to each but the last.

        Some clients send back only a reply's text. Choices involve no chance, so when the history shows
        no quote at all, the earlier choices are simply made again.
        """
        given: list[Quote] = []
        wanted, since_quote = True, len(readings)
        topic: Reading | None = None
        for at, reading in enumerate(readings):
            asked = wish(reading.text, after_quote=since_quote <= 2 and bool(given))
            wanted = wanted if asked is None else asked
            if topic is None or reading.alone.chances("situation")[_PLAIN].sum() < 0.5:
                topic = reading
            if given and since_quote <= 1 and asks_who(reading.text):
                choice = Choice(asked_about=given[-1])
            elif at < len(shown) and any(shown):
                choice = Choice(shown[at])
            # Unless they ask, two turns pass between quotes: a run of them is not a conversation.
            elif wanted and (asked or since_quote >= 2 or not given):
                choice = Choice(self._best(topic if asked else reading, bool(asked), given))
            else:
                choice = Choice()
            since_quote = 0 if choice.quote else since_quote + 1
            given += [choice.quote] if choice.quote else []
        return choice

    def _best(self, reading: Reading, asked: bool, given: Sequence[Quote]) -> Quote | None:
        situations = _situations(reading, asked)
        if situations.sum() < LEAST_FIT:
            return None
        message = self._embedder.embed([reading.focus])[0]
        found = self._shelf.candidates(message, situations)
        fit = found.good @ situations
        suits = (fit >= (LEAST_FIT_WHEN_ASKED if asked else LEAST_FIT)) & (found.never @ situations <= MOST_HURT)
        worth = fit + BEST_WEIGHT * (found.best @ situations)
        worth += CLOSENESS_WEIGHT * (found.vectors @ message) + MERIT_WEIGHT * found.merit
        for row in sorted(np.flatnonzero(suits), key=lambda row: -worth[row]):
            quote = found.quotes[row]
            fresh = all(quote.text != old.text and quote.author != old.author for old in given)
            if fresh and self._rules.allow(str(quote), found.religious[row]):
                return quote
        return None


def _situations(reading: Reading, asked: bool) -> Floats:
    """How likely each situation that can take a quote is. One that clashes with the mood does not count."""
    scores = reading.in_context
    chances = scores.chances("situation") * ~_UNQUOTED
    if scores.mood in PAINED:
        chances *= ~_GLAD
    if _GONE_BUT_ALIVE.search(reading.focus):
        chances *= ~_MOURNING
    if not asked:
        return chances
    chances += 0.2 * _GENTLE
    shares: Floats = chances / chances.sum()
    return shares
