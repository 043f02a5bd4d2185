"""The free half of the path, for messages with no risk: an emotion, a written reply and perhaps a quote."""

from collections.abc import Sequence
from pathlib import Path

from kindword.generation.generator import Generator
from kindword.generation.writer import Brief, Writer, Written
from kindword.inference.embedder import Embedder
from kindword.job import Job
from kindword.labels import Emotion
from kindword.quotes.index import QuoteIndex
from kindword.quotes.picker import Choice, Picker
from kindword.quotes.shelves import OwnShelf, ReviewedShelf
from kindword.quotes.talk import split_quote
from kindword.reading.reader import Reader
from kindword.results import Quote, Reply
from kindword.safety.protocol import Verdict
from kindword.settings import QuoteRules, Sampling


class Voice:
    def __init__(self, model: Path, rules: QuoteRules, reader: Reader) -> None:
        own_index = QuoteIndex(rules.source) if isinstance(rules.source, Path) else None
        self.writer = Writer(Generator.open(model), reader)
        self._picker = None
        if rules.source:
            embedder = Embedder()
            shelf = ReviewedShelf(embedder) if own_index is None else OwnShelf(own_index, embedder)
            self._picker = Picker(shelf, embedder, rules)

    def speak(self, jobs: Sequence[Job], sampling: Sampling) -> list[Reply]:
        choices = [self.choose_quote(job.verdict) for job in jobs]
        written = {
            at: Written(f"That one is by {choice.asked_about.credit.rstrip('.')}.", Emotion.NEUTRAL, [])
            for at, choice in enumerate(choices)
            if choice.asked_about
        }
        rest = [at for at in range(len(jobs)) if at not in written]
        written.update(zip(rest, self.writer.write([brief(jobs[at]) for at in rest], sampling), strict=True))
        return [_reply(written[at], job.verdict, choices[at].quote) for at, job in enumerate(jobs)]

    def choose_quote(self, verdict: Verdict) -> Choice:
        if self._picker is None or verdict.help:  # once there has been risk, no quote comes again
            return Choice()
        return self._picker.choose(verdict.readings, [quote for _, quote in _answers(verdict)])


def brief(job: Job) -> Brief:
    *earlier, latest = job.verdict.readings
    answers = [text for text, _ in _answers(job.verdict)]
    turns = [text for reading, answer in zip(earlier, answers, strict=True) for text in (reading.focus, answer)]
    ours = tuple(split_quote(turn.text)[0] for turn in job.message.history if not turn.from_user)
    return Brief((*turns, latest.focus), latest.in_context, job.message.emotion, ours, job.seed)


def _answers(verdict: Verdict) -> list[tuple[str, Quote | None]]:
    """Our answer to each of the person's earlier turns; empty where they wrote twice running."""
    answers: list[tuple[str, Quote | None]] = []
    for turn in verdict.open_turns:
        if turn.from_user:
            answers.append(("", None))
        elif answers:
            answers[-1] = split_quote(turn.text)
    return answers


def _reply(written: Written, verdict: Verdict, quote: Quote | None) -> Reply:
    return Reply(
        written.text,
        written.emotion,
        verdict.mood,
        verdict.risk,
        verdict.help,
        written.concepts,
        quote,
        written.fallback,
    )
