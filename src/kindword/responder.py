"""The path of a message: read, refer, choose, generate, quote. Every interface is a shell around this."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kindword.assets import GENERATOR
from kindword.conversation import History, Message, TooLongError
from kindword.errors import InputError, SetupError
from kindword.job import Job
from kindword.reading.reader import Reader
from kindword.results import Assessment, Reply, Risk
from kindword.safety.helplines import Helplines
from kindword.safety.protocol import judge
from kindword.safety.risk import Calibration, find_risks, gravest
from kindword.settings import QuoteRules, Sampling

if TYPE_CHECKING:
    from kindword.voice import Voice

Row = str | Mapping[str, Any]
Folder = str | os.PathLike[str]


class Responder:
    """Safe to share between threads. The generator loads on the first reply that needs it.

    `quotes` is True for the reviewed collection, False for none, or the folder of one's own index.
    `block` lists authors, or words from a quote, never to show. `helplines` is an operator's own table.
    """

    def __init__(
        self,
        country: str | None = None,
        *,
        model: Folder | None = None,
        quotes: Folder | bool | None = True,
        religious_quotes: bool = False,
        block: Iterable[str] = (),
        helplines: Folder | None = None,
        sampling: Sampling | None = None,
    ) -> None:
        self.helplines = Helplines(country, Path(helplines) if helplines else None)
        self.sampling = sampling or Sampling()
        blocked = tuple(filter(None, map(str.strip, [block] if isinstance(block, str) else block)))
        source = (quotes is not False) if isinstance(quotes, bool | None) else Path(quotes)
        self.quote_rules = QuoteRules(source, religious_quotes, blocked)
        self._model = Path(model or GENERATOR)
        try:
            self._reader = Reader()
        except SetupError as error:
            raise SetupError(f"{error} {self.helplines.pointer()}") from error
        self._calibration = Calibration.load()
        self._voice: Voice | None = None
        self._loading = threading.Lock()

    def assess(self, text: str, history: History | None = None) -> Assessment:
        return self.job(self.message({"text": text, "history": history})).verdict.assessment

    def gravest(self, texts: Sequence[str]) -> Risk:
        """The risk in one person's messages, read in order and together, as in an inbox."""
        return gravest(find_risks(texts, self._reader, self._calibration)[1]).risk

    def reply(self, text: str, history: History | None = None, emotion: str = "auto", seed: int | None = None) -> Reply:
        return self.reply_many([{"text": text, "history": history}], emotion, seed)[0]

    def reply_many(self, texts: Iterable[Row], emotion: str = "auto", seed: int | None = None) -> list[Reply]:
        """Texts or input rows, decoded in batches. A bad one raises before any work is done."""
        if isinstance(texts, str):
            raise InputError("reply_many takes a list of texts; for one text, use reply.")
        messages = [self.message(row, emotion) for row in texts]
        return self.answer([self.job(message, seed) for message in messages])

    # The three steps apart, for shells that keep going after a bad row, or that must not queue a risk check.

    def message(self, row: Any, emotion: str = "auto") -> Message:
        try:
            return Message.from_row(row, emotion)
        except TooLongError as error:
            raise TooLongError(f"{error} {self.helplines.pointer()}") from None

    def job(self, message: Message, seed: int | None = None, country: str | None = None) -> Job:
        helplines = self.helplines.in_country(country)
        return Job(message, judge(message, self._reader, self._calibration, helplines), seed)

    def answer(self, jobs: Sequence[Job]) -> list[Reply]:
        """A referral is fixed wording, and never reaches the generator or the quotes."""
        free = [job for job in jobs if job.verdict.referral is None]
        spoken = iter(self.voice.speak(free, self.sampling) if free else ())
        return [
            Reply(verdict.referral, None, verdict.mood, verdict.risk, verdict.help)
            if (verdict := job.verdict).referral
            else next(spoken)
            for job in jobs
        ]

    @property
    def voice(self) -> "Voice":
        from kindword.voice import Voice  # `assess` should not pay for these imports

        with self._loading:
            self._voice = self._voice or Voice(self._model, self.quote_rules, self._reader)
        return self._voice
