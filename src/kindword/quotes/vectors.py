"""Sentence vectors for an index, built on first use in chunks, so that an interrupted build resumes."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from kindword.arrays import Floats, unit_length
from kindword.errors import InputError
from kindword.files import replacing
from kindword.inference.embedder import Embedder
from kindword.progress import progress
from kindword.quotes.index import QuoteIndex

CHUNK = 2048
STATIC_WIDTH = 128
STATIC_SAMPLE = 6000

Embed = Callable[[Sequence[str]], Floats]


def stored_vectors(index: QuoteIndex, name: str, embed: Embed) -> Floats:
    file, chunks = index.data / f"{name}.npy", index.data / f"{name}.chunks"

    def chunk(start: int) -> Floats:
        rows = range(start, min(start + CHUNK, len(index)))
        return _stored(chunks / f"{start}.npy", lambda: embed([index[row].text for row in rows]))

    def every_chunk() -> Floats:
        starts = progress(range(0, len(index), CHUNK), "Building quote vectors (first use only)")
        return np.concatenate([np.array(chunk(start)) for start in starts])

    vectors = _stored(file, every_chunk)
    shutil.rmtree(chunks, ignore_errors=True)
    return vectors


class StaticVectors:
    """A quick stand-in for the embedder on a large collection, good enough for a shortlist.

    A quote's vector is the weighted mean of its tokens' input embeddings, through a linear map that is
    fitted on a sample to give the embedder's own vector, in its main directions.
    """

    def __init__(self, index: QuoteIndex, embedder: Embedder) -> None:
        self._embedder = embedder
        name = f"{embedder.name}-static"
        fitted = _stored(index.data / f"{name}-fit.npy", lambda: self._fit(index))
        self._directions, self._tokens = np.split(fitted, [embedder.words.shape[1]])
        self.vectors = stored_vectors(index, name, lambda texts: self._pooled(texts, self._tokens))

    def approximate(self, query: Floats) -> Floats:
        return self.vectors @ (query @ self._directions)

    def _pooled(self, texts: Sequence[str], table: Floats) -> Floats:
        return unit_length(np.stack([table[self._embedder.ids(text)].sum(axis=0) for text in texts]))

    def _fit(self, index: QuoteIndex) -> Floats:
        rows = np.random.default_rng(0).choice(len(index), min(STATIC_SAMPLE, len(index)), replace=False)
        texts = [index[row].text for row in rows]
        exact = self._embedder.embed(texts)
        directions = np.linalg.svd(exact, full_matrices=False)[2][:STATIC_WIDTH].T
        words = self._embedder.words
        counts = np.bincount([token for text in texts for token in self._embedder.ids(text)], minlength=len(words))
        weighted = (words / (1 + 300 * counts / counts.sum())[:, None]).astype(np.float32)
        pooled = self._pooled(texts, weighted)
        ridge = pooled.T @ pooled + np.eye(pooled.shape[1])
        mapping = np.linalg.solve(ridge, pooled.T @ exact @ directions)
        return np.concatenate([directions, weighted @ mapping]).astype(np.float32)


def _stored(file: Path, compute: Callable[[], Floats]) -> Floats:
    try:
        return np.asarray(np.load(file, mmap_mode="r"))
    except (OSError, ValueError, EOFError):  # absent or cut short, and it can be made again
        pass
    from filelock import FileLock

    try:
        file.parent.mkdir(exist_ok=True)
        vectors = compute()
        with FileLock(file.with_suffix(".lock")), replacing(file) as draft, draft.open("wb") as stream:
            np.save(stream, vectors)
    except OSError as error:
        raise InputError(f"Cannot store quote vectors in {file.parent}: {error.strerror or error}.") from error
    return vectors
