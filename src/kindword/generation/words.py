"""The paper backbone's tokens: lower-case words and punctuation marks."""

import re
from collections.abc import Sequence

from kindword.inference.tokens import PlainTokenizer
from kindword.reading.normaliser import normalise

SPECIALS = ("<pad>", "<unk>", "<s>", "</s>")
PAD, UNKNOWN, START, STOP = range(len(SPECIALS))
TEXT_WORDS = 30
WORD = r"'?\w+|[^\w\s]"

_ATTACHED = re.compile(r" (?=[.,!?;:%)]|'\w)|(?<=[($]) | (?=- )|(?<=-) ")
_CAPITALISED = re.compile(r"(?:^|[.!?] )\w|\bi\b")


def words_of(text: str) -> list[str]:
    return re.findall(WORD, normalise(text).lower())


class WordTokenizer(PlainTokenizer):
    stop = STOP
    template = frozenset((PAD, UNKNOWN, START))

    def prompt(self, turns: Sequence[str]) -> tuple[int, ...]:
        """The encoder's input, which is the last turn alone, and then the decoder's first token."""
        return (*self.encode(normalise(turns[-1]))[:TEXT_WORDS], STOP, START)

    def reply(self, text: str) -> list[int]:
        return [*self.encode(normalise(text))[:TEXT_WORDS], STOP]

    def word(self, word: str) -> list[int]:
        return [token for token in self.encode(word) if token != UNKNOWN]

    def decode(self, ids: Sequence[int]) -> str:
        return _CAPITALISED.sub(lambda match: match[0].upper(), _ATTACHED.sub("", super().decode(ids)))
