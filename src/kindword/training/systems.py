"""A trained model as something to measure: it gives replies, and the log-probabilities of real ones."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from kindword.arrays import Floats
from kindword.corpus import Pair
from kindword.errors import InputError
from kindword.generation.generator import Generator
from kindword.generation.model_folder import CONFIG, RUN
from kindword.generation.sampling import Request, forced_log_probs
from kindword.labels import Emotion
from kindword.progress import progress
from kindword.run_settings import Model
from kindword.settings import Sampling
from kindword.training.knowledge import Knowledge
from kindword.training.paper.trainer import PaperTrainer
from kindword.training.run import Run

CONTROLLED = "controlled"
ROWS_AT_ONCE = 16


def with_control_code(pair: Pair) -> Pair:
    """CTRL's way: the emotion is a word in the prompt, and reaches the model by no other path."""
    return Pair(f"Reply with {pair.emotion}: {pair.message}", pair.response, Emotion.NEUTRAL)


class System:
    """A finished run, or any exported model. Its replies are as sampled: nothing screens or chooses them."""

    def __init__(self, folder: Path) -> None:
        self.run = Run.load(folder) if (folder / RUN).exists() or not (folder / CONFIG).exists() else None
        self.model = self.run.settings.model if self.run else Model.CARE
        self._trainer = None
        if self.run and not self.run.outcome:
            raise InputError(f"{folder} is unfinished: go on with `kindword train --resume`.")
        if self.run and not self.run.settings.pretrained:
            self._trainer = PaperTrainer(folder, Knowledge.load(folder), self.run.settings)
            self._trainer.load()
            self.generator = self._trainer.generator()
        else:
            self.generator = Generator.open(folder / CONTROLLED if self.model == Model.CTRL else folder)

    @property
    def in_words(self) -> bool:
        return self._trainer is not None

    def log_probs(self, pairs: Sequence[Pair]) -> list[Floats]:
        if self._trainer:
            return self._trainer.log_probs(pairs)
        found = []
        for at in progress(range(0, len(pairs), ROWS_AT_ONCE), "Reading the responses"):
            some = pairs[at : at + ROWS_AT_ONCE]
            replies = [self.generator.tokenizer.reply(pair.response) for pair in some]
            found += forced_log_probs(self.generator.decoder, [self._request(pair, [0]) for pair in some], replies)
        return found

    def replies(self, asked: Sequence[Pair], sampling: Sampling, seed: int) -> list[Pair]:
        """Each pair with the model's response, in that pair's emotion."""
        drafts = []
        for start in progress(range(0, len(asked), ROWS_AT_ONCE), "Replying"):
            some = enumerate(asked[start : start + ROWS_AT_ONCE], start)
            drafts += self.generator.sample([self._request(pair, [seed, at]) for at, pair in some], sampling)
        texts = (" ".join(self.generator.tokenizer.decode(draft.tokens).split()) for draft in drafts)
        return [replace(pair, response=text) for pair, text in zip(asked, texts, strict=True)]

    def _request(self, pair: Pair, seed: Sequence[int]) -> Request:
        pair = with_control_code(pair) if self.model == Model.CTRL else pair
        return self.generator.plan(pair.turns, pair.emotion or Emotion.NEUTRAL).request(np.random.default_rng(seed))
