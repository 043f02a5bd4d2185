"""Searching an index by any method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kindword.arrays import Floats, Ints
from kindword.errors import InputError
from kindword.inference.embedder import Embedder
from kindword.inference.hub import BERT_BASE
from kindword.quotes.extras import SpacyVectors, WuPalmer
from kindword.quotes.index import QuoteIndex
from kindword.quotes.methods import NGRAM_METHODS, ORDER_OF, Method
from kindword.quotes.ngrams import query_keys
from kindword.quotes.preprocessing import Preprocess
from kindword.quotes.vectors import StaticVectors, stored_vectors

MOST_MATCHES = 1000
# Up to these sizes a method scores every quote. Above them, it reranks a shortlist.
SCORES_ALL_UP_TO = {Method.SEMANTIC: 20_000, Method.SPACY: 20_000, Method.BERT: 2_000, Method.WU_PALMER: 100}
SEMANTIC_SHORTLIST = 12
SHORTLIST_FROM_EACH = 50


@dataclass(frozen=True)
class Match:
    text: str
    author: str
    score: float
    work: str | None = None


class QuoteSearch:
    def __init__(self, index: QuoteIndex, unscreened: bool = False, embedder: Embedder | None = None) -> None:
        self.index = index
        self._allowed = np.ones(len(index), np.float32) if unscreened else index.screened.astype(np.float32)
        self._given_embedder = embedder
        self._vectors: dict[str, Floats] = {}

    def search(
        self, text: str, method: Method = Method.SEMANTIC, top: int = 5, preprocess: Preprocess | None = None
    ) -> list[Match]:
        """The best matches with a score above 0. Words are `light` for n-grams and `full` for BM25 by default."""
        if not 1 <= top <= MOST_MATCHES:
            raise InputError(f"top must be from 1 to {MOST_MATCHES}, not {top}.")
        rows, scores = self._ranked(text, method, top, preprocess)
        quotes = (self.index[row] for row in rows)
        # By way of its shortest text, a single-precision 0.4 stays 0.4 and does not become 0.4000000059.
        return [Match(q.text, q.author, float(str(s)), q.work) for q, s in zip(quotes, scores, strict=True)]

    def reranks(self, method: Method) -> bool:
        return len(self.index) > SCORES_ALL_UP_TO.get(method, len(self.index))

    def nearest(self, query: Floats, count: int) -> tuple[Ints, Floats]:
        """The rows nearest to a sentence vector, and their own vectors."""
        if self.reranks(Method.SEMANTIC):
            rows, _ = self._best(self._static.approximate(query), count)
            return rows, self._embedder.embed(self._texts(rows))
        vectors = self._stored(self._embedder)
        rows, _ = self._best(vectors @ query, count)
        return rows, vectors[rows]

    def _ranked(self, text: str, method: Method, top: int, preprocess: Preprocess | None) -> tuple[Ints, Floats]:
        if method in NGRAM_METHODS:
            size, measure = method.split("-")
            how = preprocess or Preprocess.LIGHT, ORDER_OF[size]
            postings, keys = self.index.postings(*how), query_keys(text, *how)
            if measure == "jaccard":
                return self._best(postings.jaccard(keys), top)
            rows, scores = self._best(postings.cosine(keys), top)
            return rows, postings.precise_cosine(keys, rows, scores)
        if method == Method.BM25:
            how = preprocess or Preprocess.FULL, 1
            return self._best(self.index.postings(*how).bm25(query_keys(text, *how)), top)
        if method == Method.SEMANTIC:
            query = self._embedder.embed([text])[0]
            rows, vectors = self.nearest(query, max(SEMANTIC_SHORTLIST, top + top // 2))
            scores = vectors @ query
        else:
            rows, scores = self._by_dear_method(text, method, top)
        order = best(scores, top)
        return rows[order], scores[order]

    def _by_dear_method(self, text: str, method: Method, top: int) -> tuple[Ints, Floats]:
        model = self._wu_palmer if method == Method.WU_PALMER else self._bert if method == Method.BERT else self._spacy
        rows = np.flatnonzero(self._allowed)
        if self.reranks(method):
            count = max(top, SHORTLIST_FROM_EACH)
            rows = np.union1d(*(self._ranked(text, cheap, count, None)[0] for cheap in (Method.BM25, Method.SEMANTIC)))
        if isinstance(model, WuPalmer):
            return rows, model.compare(text, self._texts(rows))
        if self.reranks(method):
            vectors = model.embed([text, *self._texts(rows)])
            return rows, vectors[1:] @ vectors[0]
        return rows, self._stored(model)[rows] @ model.embed([text])[0]

    def _best(self, scores: Floats, count: int) -> tuple[Ints, Floats]:
        scores *= self._allowed
        rows = best(scores, count)
        return rows, scores[rows]

    def _texts(self, rows: Ints) -> Sequence[str]:
        return [self.index[row].text for row in rows]

    def _stored(self, model: Embedder | SpacyVectors) -> Floats:
        if model.name not in self._vectors:
            self._vectors[model.name] = stored_vectors(self.index, model.name, model.embed)
        return self._vectors[model.name]

    @cached_property
    def _embedder(self) -> Embedder:
        return self._given_embedder or Embedder()

    @cached_property
    def _static(self) -> StaticVectors:
        return StaticVectors(self.index, self._embedder)

    @cached_property
    def _bert(self) -> Embedder:
        return Embedder(BERT_BASE)

    @cached_property
    def _spacy(self) -> SpacyVectors:
        return SpacyVectors()

    @cached_property
    def _wu_palmer(self) -> WuPalmer:
        return WuPalmer()


def best(scores: Floats, count: int) -> Ints:
    """The places of the highest positive scores; ties go to the earlier place."""
    # The count-th best of the blocks' maxima is a floor that leaves little to sort.
    maxima = np.maximum.reduceat(scores, np.arange(0, len(scores), 1024)) if len(scores) else scores
    floor = np.partition(maxima, -count)[-count] if len(maxima) >= count else 0
    rows = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]
