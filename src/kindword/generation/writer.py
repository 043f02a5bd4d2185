"""Draft, screen, choose; try again; and at last fall back. Nothing unscreened leaves this module."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from kindword.generation.auto import Auto, kind_emotion
from kindword.generation.generator import Candidate, Generator, Plan
from kindword.generation.selection import Weights, merits, promise, worth
from kindword.labels import Emotion
from kindword.reading.normaliser import normalise
from kindword.reading.reader import Reader
from kindword.reading.scores import Scores
from kindword.results import Concept
from kindword.safety.fallback import fallback
from kindword.safety.screen import objection, softened
from kindword.safety.tone import PAINED, mourns
from kindword.settings import Sampling

TRIES = 3
# One message in 14 falls short of this. Trying again for more doubles their time, and gains little.
LEAST_APPROVAL = -0.5
# Mourning good news is seldom hurtful, so it is not refused, but it loses to any other draft and earns another try.
TACTLESSNESS = 3.0
# Each further try is bolder, or it would only write the rejected drafts again.
TEMPERATURE_STEP = 0.2
# Every token attends over the whole batch's cache, so a larger batch is slower.
ROWS_AT_ONCE = 18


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


@dataclass
class Task:
    brief: Brief
    auto: Auto
    plan: Plan
    rng: np.random.Generator
    passed: dict[str, dict[str, float]] = field(default_factory=dict)  # each draft that may be shown, with its merits


class Writer:
    def __init__(self, generator: Generator, reader: Reader) -> None:
        self.generator = generator
        self.weights = Weights()
        self.objections: Counter[str] = Counter()
        self._reader = reader

    def write(self, briefs: Sequence[Brief], sampling: Sampling) -> list[Written]:
        size = max(1, ROWS_AT_ONCE // sampling.candidates)
        tasks: list[Task] = []
        # Planning reads a prompt, which is then drafted from while the decoder still remembers it.
        for at in range(0, len(briefs), size):
            tasks += map(self._task, briefs[at : at + size])
            self._try(tasks[at:], sampling)
        for attempt in range(1, TRIES):
            # Where the model doubts every draft, it is worth one more try, though what it has may be shown.
            enough = LEAST_APPROVAL if attempt == 1 else -math.inf
            pending = [task for task in tasks if not any(one["approval"] >= enough for one in task.passed.values())]
            sampling = replace(sampling, temperature=sampling.temperature + TEMPERATURE_STEP)
            for at in range(0, len(pending), size):
                self._try(pending[at : at + size], sampling)
        return list(map(self._chosen, tasks))

    def _task(self, brief: Brief) -> Task:
        auto = self.auto(brief)
        plan = self.generator.plan(brief.turns, brief.emotion or auto.emotion)
        # The message is part of the seed, or one seed would open every reply in a batch the same way.
        seed = None if brief.seed is None else [brief.seed % 2**64, *plan.prompt]
        return Task(brief, auto, plan, np.random.default_rng(seed))

    def _try(self, tasks: Sequence[Task], sampling: Sampling) -> None:
        plans = [(task.plan, task.rng) for task in tasks]
        drafts = self.generator.draft(plans, sampling, partial(promise, weights=self.weights))
        self._reader.score([one.text for own in drafts for one in own])  # together, they use every core
        for task, candidates in zip(tasks, drafts, strict=True):
            task.passed |= self.screened(candidates, task.brief, task.plan, task.auto)

    def _chosen(self, task: Task) -> Written:
        if not task.passed:
            return Written(fallback(task.brief.earlier_replies), Emotion.NEUTRAL, [], fallback=True)
        best = max(task.passed, key=lambda text: worth(task.passed[text], self.weights))
        return Written(best, task.plan.emotion, task.plan.concepts)

    def auto(self, brief: Brief) -> Auto:
        return kind_emotion(self.generator.leaning(brief.turns), brief.scores)

    def screened(
        self, candidates: Sequence[Candidate], brief: Brief, plan: Plan, auto: Auto
    ) -> dict[str, dict[str, float]]:
        """The drafts that may be shown, each with its merits."""
        texts = [candidate.text for candidate in candidates]
        said = normalise(" ".join(brief.turns[::2]))
        passed = {}
        readings = zip(self._reader.score(texts), self._reader.score(list(map(softened, texts))), strict=True)
        for candidate, (scores, softer) in zip(candidates, readings, strict=True):
            kinder = max(scores, softer, key=lambda one: one.chance("flaw", "fine"))
            if reason := objection(candidate.text, kinder, said, brief.earlier_replies, auto.pained):
                self.objections[reason] += 1
            else:
                if auto.emotion == Emotion.JOY and plan.emotion in PAINED and mourns(candidate.text):
                    candidate = replace(candidate, approval=candidate.approval - TACTLESSNESS)
                passed[candidate.text] = merits(candidate, scores, plan.emotion, plan.concepts, said)
        return passed
