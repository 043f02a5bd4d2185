"""Draft, screen, choose; try again; and at last fall back. Nothing unscreened leaves this module."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kindword.generation.auto import kind_emotion
from kindword.generation.generator import Candidate, Generator, Plan
from kindword.generation.selection import LEAST_FIT, Weights, merits, worth
from kindword.labels import Emotion
from kindword.reading.normaliser import normalise
from kindword.reading.reader import Reader
from kindword.reading.scores import Scores
from kindword.results import Concept
from kindword.safety.fallback import fallback
from kindword.safety.screen import objection
from kindword.settings import Sampling

TRIES = 3
# Each further try is bolder, or it would only write the rejected drafts again.
TEMPERATURE_STEP = 0.2
ROWS_AT_ONCE = 32


@dataclass(frozen=True)
class Brief:
    turns: tuple[str, ...]  # alternating, and ending on the person's message
    scores: Scores  # the reader's, of that message
    emotion: Emotion | None = None  # None is `auto`
    earlier_replies: tuple[str, ...] = ()
    seed: int | None = None


@dataclass(frozen=True)
class Written:
    text: str
    emotion: Emotion
    concepts: list[Concept]
    fallback: bool = False


class Writer:
    def __init__(self, generator: Generator, reader: Reader) -> None:
        self.generator = generator
        self.weights = Weights()
        self.objections: Counter[str] = Counter()
        self._reader = reader

    def write(self, briefs: Sequence[Brief], sampling: Sampling) -> list[Written]:
        size = max(1, ROWS_AT_ONCE // sampling.candidates)
        return [one for at in range(0, len(briefs), size) for one in self._write(briefs[at : at + size], sampling)]

    def _write(self, briefs: Sequence[Brief], sampling: Sampling) -> list[Written]:
        plans = [self.plan(brief) for brief in briefs]
        # The message is part of the seed, or one seed would open every reply in a batch the same way.
        seeds = (
            None if one.seed is None else [one.seed % 2**64, *plan.prompt]
            for one, plan in zip(briefs, plans, strict=True)
        )
        rngs = list(map(np.random.default_rng, seeds))
        written = [Written(fallback(brief.earlier_replies), Emotion.NEUTRAL, [], fallback=True) for brief in briefs]
        for _ in range(TRIES):
            pending = [at for at, one in enumerate(written) if one.fallback]
            if not pending:
                break
            drafts = self.generator.draft([(plans[at], rngs[at]) for at in pending], sampling)
            for at, candidates in zip(pending, drafts, strict=True):
                if passed := self.screened(candidates, briefs[at], plans[at]):
                    text = max(passed, key=lambda text: worth(passed[text], self.weights))
                    written[at] = Written(text, plans[at].emotion, plans[at].concepts)
            sampling = replace(sampling, temperature=sampling.temperature + TEMPERATURE_STEP)
        return written

    def plan(self, brief: Brief) -> Plan:
        emotion = brief.emotion or kind_emotion(self.generator.leaning(brief.turns), brief.scores)
        return self.generator.plan(brief.turns, emotion)

    def screened(self, candidates: Sequence[Candidate], brief: Brief, plan: Plan) -> dict[str, dict[str, float]]:
        """The drafts that may be shown, each with its merits."""
        texts = [candidate.text for candidate in candidates]
        said = normalise(" ".join(brief.turns[::2]))
        fits = self._reader.fits(brief.turns[-1], texts)
        passed = {}
        for candidate, scores, fit in zip(candidates, self._reader.score(texts), fits, strict=True):
            reason = objection(candidate.text, scores, said, brief.earlier_replies)
            if reason or fit < LEAST_FIT:
                self.objections[reason or "beside the point"] += 1
            else:
                passed[candidate.text] = merits(candidate, scores, fit, plan.emotion, plan.concepts)
        return passed
