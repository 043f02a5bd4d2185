"""Word lists that a researcher brings: GloVe vectors, NRC-VAD and an emotion lexicon."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from kindword.arrays import Floats
from kindword.concepts.extraction import content_lemmas
from kindword.corpus import Pair
from kindword.errors import InputError
from kindword.generation.words import words_of
from kindword.labels import EMOTIONS, Emotion
from kindword.tables import as_text, open_bytes, read_rows

Lexicon = dict[Emotion, list[str]]
WORDS_FOR_AN_EMOTION = 200


def read_glove(file: Path) -> dict[str, Floats]:
    """A word and its numbers on each line, at any one width."""
    vectors: dict[str, Floats] = {}
    width = 0
    with open_bytes(file) as stream, as_text(stream, file.name) as lines:
        for number, line in enumerate(lines, 1):
            parts = line.split()
            if not parts or (not vectors and len(parts) == 2 and line.replace(" ", "").strip().isdigit()):
                continue  # word2vec's text format starts with its sizes
            width = width or len(parts) - 1
            # A few of GloVe's words hold spaces, so the numbers are counted from the end.
            word, *values = line.rstrip().rsplit(None, width)
            if len(values) < max(width, 1) or (vector := _numbers(values)) is None:
                raise InputError(f"{file}, line {number}, is not a word and {width or 'its'} numbers, as GloVe's are.")
            vectors[word] = vector
    if not vectors:
        raise InputError(f"{file} holds no word vectors.")
    return vectors


def read_vad(file: Path) -> dict[str, tuple[float, float]]:
    """Each word's valence and arousal in 0..1. A negative value marks NRC-VAD's second version, in -1..1."""
    found: dict[str, Floats] = {}
    for line, (word, *cells) in _rows(file):
        values = _numbers([*cells, "", ""][:2])
        if not found and all(_numbers([cell]) is None for cell in cells):
            continue  # a title or a header
        if values is None or not word or np.abs(values).max() > 1:
            raise InputError(f"{file}, line {line}, is not a word, a valence and an arousal from 0 or -1 to 1.")
        found[word] = values
    if not found:
        raise InputError(f"{file} has no lines of word, valence and arousal, as NRC-VAD has.")
    table = np.stack(list(found.values()))
    scaled = (table + 1) / 2 if table.min() < 0 else table
    return {word: (valence, arousal) for word, (valence, arousal) in zip(found, scaled.tolist(), strict=True)}


def read_lexicon(file: Path) -> Lexicon:
    """`word, emotion`, or EmoLex's `word, emotion, 0 or 1`. Other emotions than ours are passed over."""
    lexicon: Lexicon = {emotion: [] for emotion in EMOTIONS}
    for _, (word, *cells) in _rows(file):
        if cells and cells[0] in EMOTIONS and cells[1:2] != ["0"]:
            lexicon[Emotion(cells[0])].append(word)
    if not any(lexicon.values()):
        raise InputError(f"{file} has no line with a word and one of: {', '.join(EMOTIONS)}.")
    return lexicon


def lexicon_by_pmi(pairs: Sequence[Pair]) -> Lexicon:
    """The words that most lean to each emotion. PMI is weighted by count, or rare words would fill the lists."""
    uses: dict[Emotion | None, Counter[str]] = defaultdict(Counter)
    for pair in pairs:
        uses[pair.emotion].update(words_of(pair.response))
    words = sorted(word for word in set().union(*uses.values()) if word.isalpha() and content_lemmas(word))
    counts = np.array([[uses[emotion][word] for emotion in EMOTIONS] for word in words], float).reshape(
        -1, len(EMOTIONS)
    )
    expected = counts.sum(1, keepdims=True) * counts.sum(0) / max(1, counts.sum())
    leaning = np.log1p(counts) * np.log((counts + 1) / (expected + 1))
    leaning[leaning < leaning.max(1, keepdims=True)] = 0
    return {
        emotion: [words[at] for at in np.argsort(-column, kind="stable")[:WORDS_FOR_AN_EMOTION] if column[at] > 0]
        for emotion, column in zip(EMOTIONS, leaning.T, strict=True)
    }


def _rows(file: Path) -> Iterator[tuple[int, list[str]]]:
    with open_bytes(file) as stream, as_text(stream, file.name) as lines:
        for row in read_rows(lines):
            if any(cells := [cell.strip().lower() for cell in row]):
                yield row.line, cells


def _numbers(cells: Sequence[str]) -> Floats | None:
    try:
        values = np.array([cell.replace(",", ".") for cell in cells], np.float32)
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None
