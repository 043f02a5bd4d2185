"""Cutting a long text into sentences, and those into overlapping windows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kindword.reading.spelling import ReaderTokenizer

WINDOW_TOKENS = 64
PIECE_TOKENS = 32

_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|\s*\n\s*")
_RUN_OF_WORDS = re.compile(r"(?:\S{1,40}\s*){1,12}")


@dataclass(frozen=True)
class Piece:
    """A sentence, or part of one that runs on, as the person typed it."""

    text: str
    tokens: tuple[int, ...]


Window = Sequence[Piece]


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(re.sub(r"[^\S\n]{2,}", " ", text).strip()) if sentence]


def pieces(text: str, tokenizer: ReaderTokenizer) -> Iterator[Piece]:
    for sentence in sentences(text):
        tokens = tokenizer.encode(sentence)
        if len(tokens) <= PIECE_TOKENS:
            yield Piece(sentence, tuple(tokens))
            continue
        for run in _RUN_OF_WORDS.findall(sentence):
            tokens = tokenizer.encode(run)
            for start in range(0, len(tokens), PIECE_TOKENS):
                yield Piece(run.strip(), tuple(tokens[start : start + PIECE_TOKENS]))


def windows(parts: Sequence[Piece]) -> list[Window]:
    """Each starts about halfway through the last, so that any two neighbours share a window."""
    found: list[Window] = []
    start = end = 0
    size = 0
    while True:
        while end < len(parts) and size + len(parts[end].tokens) <= WINDOW_TOKENS:
            size += len(parts[end].tokens)
            end += 1
        found.append(parts[start:end])
        if end == len(parts):
            return found
        while size > WINDOW_TOKENS - PIECE_TOKENS:
            size -= len(parts[start].tokens)
            start += 1


def tokens_of(window: Window) -> tuple[int, ...]:
    return tuple(token for piece in window for token in piece.tokens)


def text_of(window: Window) -> str:
    return " ".join(piece.text for piece in window)
