"""The fine-tuned encoder, over messages of any length and the turns before them."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kindword.assets import READER
from kindword.inference.encoder import Encoder
from kindword.labels import GLAD_SITUATIONS, PLAIN_SITUATIONS, SITUATIONS
from kindword.reading.scores import Scores
from kindword.reading.spelling import ReaderTokenizer
from kindword.reading.windows import Piece, Window, pieces, text_of, tokens_of, windows

PASSAGE_TOKENS = 120
CONTEXT_TURNS = 4
WINDOWS_REREAD = 6
REMEMBERED_PASSAGES = 16_384

# How much a passage about each situation matters when a long entry holds several.
_GRAVITY = (
    dict.fromkeys(SITUATIONS, 0.8)
    | dict.fromkeys(GLAD_SITUATIONS, 0.7)
    | dict.fromkeys(PLAIN_SITUATIONS, 0.1)
    | dict.fromkeys(("grief", "pet_loss", "baby_loss", "breakup", "job_loss", "loved_one_ill"), 1.0)
    | dict.fromkeys(("annoyance", "small_joy"), 0.3)
)
GRAVITY = np.array(list(_GRAVITY.values()), np.float32)


@dataclass(frozen=True)
class Reading:
    text: str
    windows: list[tuple[Window, Scores]]  # cover the whole message
    suspects: list[tuple[Window, Scores]]  # the sentences of its most worrying windows, each alone
    endings: list[tuple[Window, Scores]]  # its last sentences alone, where people leave the hardest thing
    focus: str  # the message, or the part of a long one that matters most
    alone: Scores  # of the focus
    in_context: Scores  # of the focus after the person's earlier turns
    has_context: bool


class Reader:
    def __init__(self, folder: Path = READER) -> None:
        self._encoder = Encoder(folder / "model.onnx")
        self._tokenizer = ReaderTokenizer(folder / "tokenizer.json")
        # Clients send the whole history with each turn. The keys are hashes, so no text is kept.
        self._remembered: OrderedDict[bytes, Scores] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, turns: Sequence[str]) -> list[Reading]:
        """One person's turns in order, each read alone and after those before it."""
        readings = []
        said: list[tuple[int, ...]] = []
        for text in turns:
            parts = list(pieces(text, self._tokenizer))
            scored = self._score_windows(windows(parts))
            endings = self._score_windows([parts[-count:] for count in (1, 2, 3)] if len(scored) > 1 else [])
            worst = sorted(scored, key=lambda pair: -pair[1].danger[0])[:WINDOWS_REREAD] if len(scored) > 1 else []
            suspects = self._score_windows([[piece] for window, _ in worst for piece in window])
            focus = parts if len(tokens_of(parts)) <= PASSAGE_TOKENS else _what_matters(scored)
            said.append(tokens_of(focus))
            alone, in_context = self._score([said[-1:], _recent(said)])
            passage = text if focus is parts else text_of(focus)
            readings.append(Reading(text, scored, suspects, endings, passage, alone, in_context, len(said) > 1))
        return readings

    def score(self, texts: Sequence[str]) -> list[Scores]:
        """Short texts, each alone and in one pass."""
        return self._score([[self._tokenizer.encode(text)[:PASSAGE_TOKENS]] for text in texts])

    def _score_windows(self, spans: Sequence[Window]) -> list[tuple[Window, Scores]]:
        return list(zip(spans, self._score([[tokens_of(span)] for span in spans]), strict=True))

    def _score(self, passages: Sequence[Sequence[Sequence[int]]]) -> list[Scores]:
        rows = [self._tokenizer.frame(turns) for turns in passages]
        keys = [hashlib.blake2b(np.array(row).tobytes(), digest_size=16).digest() for row in rows]
        with self._lock:
            known = {key: self._remembered[key] for key in keys if key in self._remembered}
        new = {key: row for key, row in zip(keys, rows, strict=True) if key not in known}
        known.update(zip(new, map(Scores, self._encoder.run(list(new.values()))), strict=True))
        with self._lock:
            for key, scores in known.items():
                self._remembered[key] = scores
                self._remembered.move_to_end(key)
            while len(self._remembered) > REMEMBERED_PASSAGES:
                self._remembered.popitem(last=False)
        return [known[key] for key in keys]


def _recent(said: Sequence[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """The last turn, after as much of the ones before it as fits."""
    turns = [said[-1]]
    for tokens in reversed(said[-CONTEXT_TURNS:-1]):
        room = PASSAGE_TOKENS - sum(map(len, turns))
        if room > 0:
            turns.insert(0, tokens[-room:])
    return turns


def _what_matters(scored: Sequence[tuple[Window, Scores]]) -> list[Piece]:
    def weight(scores: Scores) -> float:
        return float(scores.chances("situation") @ GRAVITY) * (1 - scores.chance("mood", "neutral"))

    return list(max(scored, key=lambda pair: weight(pair[1]))[0])
