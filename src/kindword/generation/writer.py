"""Draft, screen, choose; try again; and at last fall back. Nothing unscreened leaves this module."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kindword.generation.auto import kind_emotion
from kindword.generation.generator import Candidate, Generator, Plan
from kindword.generation.selection import Weights, merits, worth
from kindword.labels import Emotion
from kindword.reading.normaliser import normalise
from kindword.reading.reader import Reader
from kindword.reading.scores import Scores
from kindword.results import Concept
from kindword.safety.fallback import fallback
from kindword.safety.screen import objection
from kindword.settings import Sampling

TRIES = 3
LEAST_APPROVAL = 0.0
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
        autos = list(map(self.auto, briefs))
        plans = [self.generator.plan(one.turns, one.emotion or auto) for one, auto in zip(briefs, autos, strict=True)]
        # The message is part of the seed, or one seed would open every reply in a batch the same way.
        seeds = (
            None if one.seed is None else [one.seed % 2**64, *plan.prompt]
            for one, plan in zip(briefs, plans, strict=True)
        )
        rngs = list(map(np.random.default_rng, seeds))
        passed: list[dict[str, dict[str, float]]] = [{} for _ in briefs]
        pending = list(range(len(briefs)))
        for attempt in range(1, TRIES + 1):
            drafts = self.generator.draft([(plans[at], rngs[at]) for at in pending], sampling)
            for at, candidates in zip(pending, drafts, strict=True):
                passed[at] |= self.screened(candidates, briefs[at], plans[at], autos[at])
            # Where the model doubts every draft, it is worth one more try, though what it has may be shown.
            enough = LEAST_APPROVAL if attempt == 1 else -math.inf
            pending = [at for at in pending if not any(one["approval"] >= enough for one in passed[at].values())]
            if not pending:
                break
            sampling = replace(sampling, temperature=sampling.temperature + TEMPERATURE_STEP)
        return list(map(self._chosen, passed, briefs, plans))

    def _chosen(self, passed: dict[str, dict[str, float]], brief: Brief, plan: Plan) -> Written:
        if not passed:
            return Written(fallback(brief.earlier_replies), Emotion.NEUTRAL, [], fallback=True)
        return Written(max(passed, key=lambda text: worth(passed[text], self.weights)), plan.emotion, plan.concepts)

    def auto(self, brief: Brief) -> Emotion:
        return kind_emotion(self.generator.leaning(brief.turns), brief.scores)

    def screened(
        self, candidates: Sequence[Candidate], brief: Brief, plan: Plan, auto: Emotion
    ) -> dict[str, dict[str, float]]:
        """The drafts that may be shown, each with its merits."""
        texts = [candidate.text for candidate in candidates]
        said = normalise(" ".join(brief.turns[::2]))
        pained = auto in (Emotion.SADNESS, Emotion.FEAR, Emotion.ANGER)
        passed = {}
        for candidate, scores in zip(candidates, self._reader.score(texts), strict=True):
            if reason := objection(candidate.text, scores, said, brief.earlier_replies, pained):
                self.objections[reason] += 1
            else:
                passed[candidate.text] = merits(candidate, scores, plan.emotion, plan.concepts)
        return passed
