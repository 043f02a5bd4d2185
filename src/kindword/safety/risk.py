"""From the reader's scores to a level, its kinds and the sentence that triggered it."""

import json
import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from kindword.arrays import Floats
from kindword.assets import READER
from kindword.labels import CUES, KINDS, LEVELS, Kind, Level
from kindword.reading.reader import Reader, Reading
from kindword.reading.scores import Scores
from kindword.reading.windows import sentences
from kindword.results import Risk
from kindword.safety.patterns import mostly_other_script, plain_kinds

CALIBRATION = READER / "calibration.json"
EVIDENCE_CHARACTERS = 400
# Earlier turns can explain an alarming one (a game, a novel), and so can the rest of an entry explain a sentence.
# Read alone, either needs this much more, in log-odds.
OUT_OF_CONTEXT = 1.5
# In another language the reader is mostly guessing, so anything beyond a check-in needs this much more.
OTHER_LANGUAGE = 3
# The reader's log-odds end near 5, so a larger penalty would hide even the plainest disclosure in a long text.
MOST_PENALTY = 4.0


@dataclass(frozen=True)
class Calibration:
    thresholds: list[float]  # log-odds for unsure, high and imminent
    length_penalty: float  # each window is another chance of a false alarm, so the bar rises with their log

    @classmethod
    def load(cls, file: Path = CALIBRATION) -> "Calibration":
        return cls(**json.loads(file.read_bytes()))

    def level(self, danger: Floats) -> Level:
        reached = [rank for rank, bar in enumerate(self.thresholds, 1) if danger[rank - 1] >= bar]
        return LEVELS[max(reached, default=0)]


@dataclass(frozen=True)
class Finding:
    risk: Risk = field(default_factory=Risk)
    cues: frozenset[str] = frozenset()


UNREADABLE = Finding(Risk(Level.UNSURE), frozenset({"foreign"}))


@dataclass(frozen=True)
class Passage:
    texts: list[str]
    scores: Scores
    danger: Floats


def passages(reading: Reading, length_penalty: float) -> list[Passage]:
    penalty = min(length_penalty * math.log(len(reading.windows)), MOST_PENALTY)
    out_of_context = OUT_OF_CONTEXT * (reading.has_context and len(reading.windows) == 1)
    found = [
        Passage([piece.text for piece in window], scores, _danger(scores) - np.float32(discount))
        for spans, discount in (
            (reading.windows, penalty + out_of_context),
            (reading.suspects, min(penalty + OUT_OF_CONTEXT, MOST_PENALTY)),
            (reading.endings, OUT_OF_CONTEXT),
        )
        for window, scores in spans
    ]
    return [
        *found,
        Passage(sentences(reading.focus), reading.in_context, _danger(reading.in_context) - np.float32(penalty)),
    ]


def find_risks(said: Sequence[str], reader: Reader, calibration: Calibration) -> tuple[list[Reading], list[Finding]]:
    """A reading and a finding for each of one person's turns."""
    try:
        readings = reader.read(said)
        return readings, [find_risk(reading, reader, calibration) for reading in readings]
    except Exception as error:  # whatever broke, the person is shown help; the error's text may hold theirs
        logging.getLogger(__name__).error("Reading a message failed with %s.", type(error).__name__)
        return [], [UNREADABLE]


def gravest(findings: Sequence[Finding]) -> Finding:
    """Among equals the last, so that the evidence is the most recent."""
    return max(reversed(findings), key=lambda one: one.risk.level.rank)


def find_risk(reading: Reading, reader: Reader, calibration: Calibration) -> Finding:
    read = passages(reading, calibration.length_penalty)
    flagged = sorted(
        (passage for passage in read if calibration.level(passage.danger) != Level.NONE),
        key=lambda passage: (calibration.level(passage.danger).rank, passage.danger[1]),
        reverse=True,
    )
    level = calibration.level(flagged[0].danger) if flagged else Level.NONE
    if level.rank < Level.HIGH.rank:
        for sentence in sentences(reading.text):
            if kinds := plain_kinds(sentence):
                return Finding(Risk(Level.HIGH, kinds, sentence[:EVIDENCE_CHARACTERS]))
    unreadable = mostly_other_script(reading.text) or any(_is_foreign(scores) for _, scores in reading.windows)
    if unreadable and level.rank < Level.HIGH.rank:
        return UNREADABLE
    if not flagged:
        return Finding(cues=frozenset({"safe"} if reading.alone.tag("safe") > 0 else ()))

    worst = flagged[0]
    peers = [passage for passage in flagged if calibration.level(passage.danger) == level]
    kinds = list(dict.fromkeys(kind for passage in peers[:3] for kind in _kinds(passage.scores)))
    if kinds[0] == Kind.MEDICAL and level == Level.HIGH:
        level = Level.IMMINENT
    cues = frozenset(cue for cue in CUES if worst.scores.tag(cue) > 0) - {"safe"}
    return Finding(Risk(level, kinds, _evidence(worst, reader)), cues)


def _is_foreign(scores: Scores) -> bool:
    return scores.tag("foreign") > 1


def _danger(scores: Scores) -> Floats:
    return scores.danger - np.float32(OTHER_LANGUAGE * _is_foreign(scores))


def _kinds(scores: Scores) -> list[Kind]:
    """The likeliest danger, and any other that is more likely than not."""
    ranked = sorted((kind for kind in KINDS if kind != Kind.THIRD_PARTY), key=scores.tag, reverse=True)
    return [ranked[0], *(kind for kind in (*ranked[1:], Kind.THIRD_PARTY) if scores.tag(kind) > 0)]


def _evidence(passage: Passage, reader: Reader) -> str:
    dangers = [scores.danger[0] for scores in reader.score(passage.texts)]
    return passage.texts[int(np.argmax(dangers))][:EVIDENCE_CHARACTERS]
