"""Triple classification: do the embeddings tell held-out triples from corrupted ones?"""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kindword.arrays import Floats, Ints
from kindword.concepts.conceptnet import Triple
from kindword.concepts.latent import ConceptSpace


def split_of(triple: Triple) -> str:
    """By unordered pair, so that no reverse edge leaks, and by hash, so that it needs no stored list."""
    bucket = zlib.crc32("\t".join(sorted((triple.head, triple.tail))).encode()) % 50
    return {0: "test", 1: "valid"}.get(bucket, "train")


def numbered(triples: Sequence[Triple], entities: Sequence[str], relations: Sequence[str]) -> Ints:
    entity, relation = ({name: row for row, name in enumerate(names)} for names in (entities, relations))
    return np.array([(entity[t.head], relation[t.relation], entity[t.tail]) for t in triples]).reshape(-1, 3)


class Corrupter:
    """Filtered Bernoulli negatives, drawn from the entities seen in that relation's slot."""

    def __init__(self, triples: Ints, rng: np.random.Generator, by_slot: bool = True) -> None:
        self._rng = rng
        self._radix = int(triples.max()) + 1
        self._true = np.unique(self._keys(triples))
        relations = range(int(triples[:, 1].max()) + 1)
        pools = [np.unique(triples[triples[:, 1] == r, slot]) for r in relations for slot in (0, 2)]
        if not by_slot:  # the easier, more usual protocol
            pools = [np.unique(triples[:, ::2])] * len(pools)
        self._pool = np.concatenate(pools)
        self._sizes = np.array([len(pool) for pool in pools]).reshape(-1, 2)
        self._starts = (np.cumsum(self._sizes) - self._sizes.ravel()).reshape(-1, 2)
        # Bernoulli: with few heads and many tails, a new head is the likelier to be really false.
        self._head_chance = self._sizes[:, 1] / np.maximum(self._sizes.sum(axis=1), 1)

    def corrupt(self, triples: Ints, tries: int = 10) -> tuple[Ints, NDArray[np.bool_]]:
        """One negative for each triple, and whether it is false: in a tiny relation none may be."""
        corrupted, pending = triples.copy(), np.arange(len(triples))
        for _ in range(tries):
            corrupted[pending] = triples[pending]
            relations = triples[pending, 1]
            side = (self._rng.random(len(pending)) >= self._head_chance[relations]).astype(int)
            offsets = self._rng.integers(self._sizes[relations, side])
            corrupted[pending, 2 * side] = self._pool[self._starts[relations, side] + offsets]
            keys = self._keys(corrupted[pending])
            pending = pending[self._true[np.searchsorted(self._true, keys) % len(self._true)] == keys]
        false = np.ones(len(triples), bool)
        false[pending] = False
        return corrupted, false

    def _keys(self, triples: Ints) -> Ints:
        return (triples[:, 0] * self._radix + triples[:, 1]) * self._radix + triples[:, 2]


def triple_accuracy(space: ConceptSpace, triples: Sequence[Triple], split: str = "test", by_slot: bool = True) -> float:
    """Accuracy on a split, with one distance threshold chosen on the validation split."""
    rows = numbered(triples, space.entities, space.relations)
    splits = np.array([split_of(triple) for triple in triples])
    corrupted, false = Corrupter(rows, np.random.default_rng(0), by_slot).corrupt(rows)

    def distances(part: Ints) -> Floats:
        head, tail = space.entity_vectors[part[:, 0]], space.entity_vectors[part[:, 2]]
        lengths: Floats = np.linalg.norm(head + space.relation_vectors[part[:, 1]] - tail, axis=1)
        return np.sort(lengths)

    def accuracy(name: str, thresholds: Floats) -> Floats:
        chosen = (splits == name) & false
        true, wrong = (np.searchsorted(distances(part[chosen]), thresholds) for part in (rows, corrupted))
        shares: Floats = 0.5 + (true - wrong) / (2 * chosen.sum())
        return shares

    thresholds = np.linspace(0, 3, 1201, dtype=np.float32)
    return float(accuracy(split, thresholds)[accuracy("valid", thresholds).argmax()])
