"""The article's two ways of turning a text into words."""

from enum import StrEnum
from functools import lru_cache

from kindword.concepts.extraction import content_lemmas

# In this order, which gives the article's printed scores.
_CONTRACTIONS = (
    ("’", "'"), ("won't", "will not"), ("can't", "can not"), ("n't", " not"), ("'re", " are"), ("'s", " is"),
    ("'d", " would"), ("'ll", " will"), ("'t", " not"), ("'ve", " have"), ("'m", " am"),
)  # fmt: skip


class Preprocess(StrEnum):
    LIGHT = "light"
    FULL = "full"


def words(text: str, preprocess: Preprocess) -> list[str]:
    if "'" in text or "’" in text:
        for short, long in _CONTRACTIONS:
            text = text.replace(short, long)
    light = text.lower().split()
    return light if preprocess == Preprocess.LIGHT else [word for token in light for word in _content(token)]


_content = lru_cache(maxsize=1_000_000)(content_lemmas)
