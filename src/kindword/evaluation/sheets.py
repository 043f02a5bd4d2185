"""The paper's Table 5: a blind rating sheet, and what several raters' copies of it add up to."""

import hashlib
import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from kindword.corpus import Pair
from kindword.errors import InputError
from kindword.evaluation.formats import Rows
from kindword.labels import EMOTIONS
from kindword.tables import as_text, find_column, open_bytes, read_csv

# Each scale's column, and its best rating.
SCALES = {"content": 2, "emotion": 1}
Ratings = NDArray[np.int64]


@dataclass(frozen=True)
class Sheet:
    replies: Mapping[str, Sequence[Pair]]  # each model's, to the same messages and target emotions

    def rows(self) -> Rows:
        """A message's replies stay together, in a random order. Models that wrote the same reply share a row."""
        rng, rows = random.Random(0), list[Sequence[object]]()
        for rivals in zip(*self.replies.values(), strict=True):
            lines = list(
                {_id(pair): (_id(pair), pair.message, pair.emotion, pair.response, "", "") for pair in rivals}.values()
            )
            rows += rng.sample(lines, len(lines))
        return [("id", "message", "target", "reply", *SCALES), *dict.fromkeys(rows)]

    def read(self, files: Sequence[Path]) -> Ratings:
        """(models, messages, scales, raters)"""
        ids = [[_id(pair) for pair in pairs] for pairs in self.replies.values()]
        return np.stack([_read_ratings(file, ids) for file in files], axis=-1)

    def means(self, ratings: Ratings) -> Rows:
        targets = np.array([pair.emotion for pair in next(iter(self.replies.values()))])
        groups = {emotion.title(): targets == emotion for emotion in EMOTIONS} | {"Total": targets == targets}
        rows = [
            (
                name,
                *(
                    " / ".join(f"{x:.2f}" for x in one[rows].mean((0, 2))) if rows.any() else "-"
                    for rows in groups.values()
                ),
            )
            for name, one in zip(self.replies, ratings, strict=True)
        ]
        return [("Content / emotion", *groups), *rows]

    def significance(self, ratings: Ratings, reference: str) -> Rows:
        """Paired t-tests of one model against each other, on the raters' mean for each message; and Fleiss' kappa."""
        by_model = dict(zip(self.replies, ratings.mean(-1), strict=True))
        rows = [
            (f"{reference} less {name}", *map(_paired_test, (by_model[reference] - theirs).T))
            for name, theirs in by_model.items()
            if name != reference
        ]
        # A shared row was rated once, and must count once.
        once = np.unique([_id(pair) for pairs in self.replies.values() for pair in pairs], return_index=True)[1]
        items = ratings.reshape(-1, *ratings.shape[2:])[once]
        kappas = (f"{fleiss_kappa(items[:, at]):.3f}" if items.shape[-1] > 1 else "-" for at in range(len(SCALES)))
        return [("", *map(str.title, SCALES)), *rows, (f"Fleiss' kappa, {items.shape[-1]} raters", *kappas)]


def fleiss_kappa(ratings: Ratings) -> float:
    """Ratings are (items, raters)."""
    raters = ratings.shape[1]
    counts = (ratings[..., None] == np.unique(ratings)).sum(1)
    agreement = (counts * (counts - 1)).sum(1).mean() / (raters * (raters - 1))
    by_chance = np.square(counts.mean(0) / raters).sum()
    return float((agreement - by_chance) / (1 - by_chance)) if by_chance < 1 else 1.0


def _paired_test(differences: NDArray[np.float64]) -> str:
    chance = f"{stats.ttest_1samp(differences, 0).pvalue:.2g}" if np.ptp(differences) > 1e-9 else "-"
    return f"{differences.mean():+.2f} (p = {chance})"


def _id(pair: Pair) -> str:
    """From the row's own text, so that ratings of an older sheet are never taken for a newer one's."""
    return "r" + hashlib.sha256(json.dumps([pair.message, pair.emotion, pair.response]).encode()).hexdigest()[:8]


def _read_ratings(file: Path, ids: Sequence[Sequence[str]]) -> Ratings:
    given: dict[str, list[int]] = {}
    with open_bytes(file) as stream, as_text(stream, file.name) as text:
        table = read_csv(text, ["id", *SCALES])
        columns = [at for name in ("id", *SCALES) if (at := find_column(table.header, [name])) is not None]
        if len(columns) <= len(SCALES):
            raise InputError(f"{file} needs the columns id, content and emotion. It has: {', '.join(table.header)}.")
        for row in table.rows:
            name, *cells = (row[at].strip().lower().removesuffix(".0") for at in columns)
            for cell, (scale, best) in zip(cells, SCALES.items(), strict=True):
                if cell not in map(str, range(best + 1)):
                    raise InputError(f"{file}, line {row.line}: {scale} must be from 0 to {best}, not {cell[:20]!r}.")
            if given.setdefault(name, list(map(int, cells))) != list(map(int, cells)):
                raise InputError(f"{file}, line {row.line}: {name} was already rated otherwise.")
    if missing := sorted({name for row in ids for name in row} - set(given)):
        raise InputError(
            f"{file} lacks {len(missing)} of the sheet's rows, such as {missing[0]}: is it from an older sheet?"
        )
    return np.array([[given[name] for name in row] for row in ids])
