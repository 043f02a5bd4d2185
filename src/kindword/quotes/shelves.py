"""Where the picker's candidates come from: the reviewed collection, or a user's own index."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np
from safetensors.numpy import load_file

from kindword.arrays import Floats, unit_length
from kindword.assets import QUOTE_JUDGE
from kindword.inference.cache import prepared
from kindword.inference.embedder import Embedder
from kindword.labels import SITUATIONS
from kindword.quotes.index import FORMAT, QuoteIndex, build_index
from kindword.quotes.library import reviewed_quotes
from kindword.quotes.screen import is_religious
from kindword.quotes.search import QuoteSearch
from kindword.results import Quote

OWN_SHORTLIST = 40


@dataclass(frozen=True)
class Candidates:
    quotes: list[Quote]
    vectors: Floats
    good: Floats  # (quotes, situations), from 0 to 1
    best: Floats
    never: Floats
    merit: Floats  # from 0 to 1
    religious: list[bool]


class Shelf(Protocol):
    def candidates(self, message: Floats, situations: Floats) -> Candidates: ...


class ReviewedShelf:
    def __init__(self, embedder: Embedder) -> None:
        reviewed = reviewed_quotes()
        quotes = [one.quote for one in reviewed]

        def build(draft: Path) -> None:
            np.save(draft / "vectors.npy", embedder.embed([quote.text for quote in quotes]))

        def table(labels: list[list[str]]) -> Floats:
            return np.array([[name in row for name in SITUATIONS] for row in labels], np.float32).reshape(
                -1, len(SITUATIONS)
            )

        self._all = Candidates(
            quotes,
            np.load(prepared(f"quotes-{embedder.name}-{_digest(quotes)}", build) / "vectors.npy"),
            table([one.good_for for one in reviewed]),
            table([one.best_for for one in reviewed]),
            table([one.never_for for one in reviewed]),
            np.array([one.grade - 1 for one in reviewed], np.float32),
            [one.religious for one in reviewed],
        )

    def candidates(self, message: Floats, situations: Floats) -> Candidates:
        return self._all


class OwnShelf:
    """Nobody has read these, so a model of the reviewed labels stands in for the reading."""

    def __init__(self, index: QuoteIndex, embedder: Embedder) -> None:
        self._search = QuoteSearch(index, embedder=embedder)
        self._judge = load_file(QUOTE_JUDGE)

    def candidates(self, message: Floats, situations: Floats) -> Candidates:
        wanted = unit_length(situations @ self._judge["good.weight"])
        rows, vectors = self._search.nearest(unit_length(message + 2 * wanted), OWN_SHORTLIST)
        quotes = [self._search.index[row] for row in rows]
        good, never, merit = (
            vectors @ self._judge[f"{name}.weight"].T + self._judge[f"{name}.bias"]
            for name in ("good", "never", "kept")
        )
        kept = merit > 0
        return Candidates(
            quotes, vectors, ((good > 0) & kept).astype(np.float32), np.zeros_like(good),
            (never > 0).astype(np.float32), np.tanh(merit[:, 0] / 2), [is_religious(quote.text) for quote in quotes],
        )  # fmt: skip


def default_index() -> QuoteIndex:
    """The reviewed collection as an index, for searching."""
    quotes = [one.quote for one in reviewed_quotes()]
    return QuoteIndex(prepared(f"quote-index-{FORMAT}-{_digest(quotes)}", partial(build_index, quotes)))


def _digest(quotes: list[Quote]) -> str:
    return hashlib.sha256("".join(map(str, quotes)).encode()).hexdigest()[:16]
