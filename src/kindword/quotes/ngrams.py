"""The sparse n-gram index, and the exact scores that it gives: Jaccard, cosine and BM25."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kindword.arrays import Floats
from kindword.quotes.preprocessing import Preprocess, words

ORDERS = (1, 2, 3)
# An n-gram in more than this share of quotes also gets a dense row: adding it whole beats scattering it.
DENSE_SHARE = 1 / 24
BM25_K1, BM25_B = 1.5, 0.75

Keys = NDArray[np.uint64]
Numbers = NDArray[Any]


@dataclass(frozen=True)
class Postings:
    """For one order and one preprocessing: which quotes hold each n-gram, and how often."""

    keys: Keys  # sorted 64-bit hashes of the n-grams
    starts: Numbers
    quotes: Numbers
    counts: Numbers
    dense_terms: Numbers
    dense_counts: Numbers
    distinct: Floats  # for each quote: its distinct n-grams,
    total: Floats  # all its n-grams,
    norms: Floats  # and the length of its count vector

    def save(self, folder: Path) -> None:
        folder.mkdir()
        for one in fields(self):
            np.save(folder / f"{one.name}.npy", getattr(self, one.name))

    @classmethod
    def open(cls, folder: Path) -> "Postings":
        return cls(*(np.asarray(np.load(folder / f"{one.name}.npy", mmap_mode="r")) for one in fields(cls)))

    def jaccard(self, query: Keys) -> Floats:
        keys = np.unique(query)
        shared = np.zeros(len(self.distinct), np.min_scalar_type(len(keys)))
        for _, quotes, counts in self._matches(keys):
            shared[quotes] += counts > 0
        overlap = shared.astype(np.float32)
        union = self.distinct - overlap
        union += max(len(keys), 1)
        overlap /= union
        return overlap

    def cosine(self, query: Keys) -> Floats:
        keys, weights = np.unique(query, return_counts=True)
        dtype = np.min_scalar_type(max(len(query), 1) * np.iinfo(self.counts.dtype).max)
        products = np.zeros(len(self.norms), dtype)
        for at, quotes, counts in self._matches(keys):
            products[quotes] += counts if weights[at] == 1 else counts * dtype.type(weights[at])
        scores = products.astype(np.float32)
        scores /= self.norms
        scores /= np.float32(max(float(np.linalg.norm(weights)), 1))
        return scores

    def precise_cosine(self, query: Keys, rows: Numbers, scores: Floats) -> Numbers:
        """Those rows' scores in double precision, digit for digit as a plain loop gives them."""
        length = np.sqrt((np.unique(query, return_counts=True)[1] ** 2).sum())
        norms = np.sqrt(np.rint(self.norms[rows].astype(float) ** 2))
        precise: Numbers = np.rint(scores * norms * length) / (length * norms)
        return precise

    def bm25(self, query: Keys) -> Floats:
        scores = np.zeros(len(self.total), np.float32)
        mean_length = max(float(self.total.mean()), 1e-9)
        for _, quotes, counts in self._matches(np.unique(query), dense=False):
            rarity = np.log1p((len(scores) - len(counts) + 0.5) / (len(counts) + 0.5))
            damping = BM25_K1 * (1 - BM25_B + BM25_B * self.total[quotes] / mean_length)
            scores[quotes] += np.float32(rarity) * counts / (counts + damping)
        return scores

    def _matches(self, keys: Keys, dense: bool = True) -> Iterator[tuple[int, Numbers | slice, Numbers]]:
        """For each key that is indexed: its place in `keys`, which quotes hold it, and how often."""
        for at, term in enumerate(np.searchsorted(self.keys, keys)):
            if term < len(self.keys) and self.keys[term] == keys[at]:
                rows = np.flatnonzero(self.dense_terms == term)
                if dense and len(rows):
                    yield at, slice(None), self.dense_counts[rows[0]]
                else:
                    span = slice(self.starts[term], self.starts[term + 1])
                    yield at, self.quotes[span].astype(np.intp), self.counts[span]


def query_keys(text: str, preprocess: Preprocess, order: int) -> Keys:
    return _joined(_hashes(words(text, preprocess)), order)


def build_postings(texts: Iterable[str], preprocess: Preprocess) -> Iterator[tuple[int, Postings]]:
    vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
    tokens, lengths = array("i"), []
    for text in texts:
        found = words(text, preprocess)
        tokens.extend(map(vocabulary.__getitem__, found))
        lengths.append(len(found))
    hashes = _hashes(vocabulary)[np.array(tokens, np.int32)]
    owners = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    for order in ORDERS:
        keys = _joined(hashes, order)
        inside_one_quote = owners[: len(keys)] == owners[order - 1 :]
        yield order, _postings(keys[inside_one_quote], owners[: len(keys)][inside_one_quote], len(lengths))


def _postings(keys: Keys, owners: Numbers, size: int) -> Postings:
    from scipy import sparse  # slow to import, and searching does not need it

    distinct_keys, terms = np.unique(keys, return_inverse=True)
    entries = np.ones(len(terms), np.int32), (terms.astype(np.int32), owners)
    matrix = sparse.csr_array(entries, shape=(len(distinct_keys), size))
    counts = matrix.data.astype(np.min_scalar_type(matrix.data.max(initial=0)))
    dense_terms = np.flatnonzero(np.diff(matrix.indptr) > max(size * DENSE_SHARE, 8))

    def for_each_quote(weights: Numbers | None) -> Floats:
        return np.bincount(matrix.indices, weights, minlength=size).astype(np.float32)

    return Postings(
        distinct_keys, matrix.indptr, matrix.indices, counts,
        dense_terms, matrix[dense_terms].astype(counts.dtype).toarray(),
        for_each_quote(None), for_each_quote(counts), np.sqrt(np.maximum(for_each_quote(matrix.data**2.0), 1)),
    )  # fmt: skip


def _hashes(found: Iterable[str]) -> Keys:
    digests = b"".join(hashlib.blake2b(word.encode(errors="replace"), digest_size=8).digest() for word in found)
    return np.frombuffer(digests, "<u8")


def _joined(hashes: Keys, order: int) -> Keys:
    """One key for each run of `order` words. Among 20M n-grams, any collision has odds of 1 in 100,000."""
    keys = hashes[: max(0, len(hashes) - order + 1)]
    for step in range(1, order):
        keys = keys * np.uint64(0x9E3779B97F4A7C15) + hashes[step : step + len(keys)]
    return keys
