"""Latent concepts: where the graph's embeddings lead from a message (CARE, equations 2 and 3)."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from kindword.arrays import Floats, Ints
from kindword.concepts.extraction import extract, lemmas
from kindword.errors import SetupError
from kindword.files import replacing
from kindword.labels import EMOTIONS, Emotion

CONCEPTS_FOR_A_REPLY = 40
REMEMBERED_HEADS = 65_536
UNKNOWN_INTENSITY = 0.5
NULL_CONCEPT = "(none)"
# Relations that deny a link, or are about words and not things.
UNUSED_RELATIONS = (
    "Not", "DistinctFrom", "Etymologically", "FormOf", "DerivedFrom", "SymbolOf", "Entails", "InstanceOf", "MannerOf",
    "DefinedAs", "HasContext", "CreatedBy",
)  # fmt: skip
# When a thing happened is rarely what it is about, so these lead only if nothing else does.
TIMES = frozenset((
    "today", "tonight", "tomorrow", "yesterday", "morning", "afternoon", "evening", "day", "week", "month", "year",
    "time",
))  # fmt: skip


@dataclass(frozen=True)
class ConceptSpace:
    """TransE's embeddings of the EA-CKG. The last six relations are the emotions, in their order."""

    entities: list[str]
    relations: list[str]
    entity_vectors: Floats
    relation_vectors: Floats
    intensities: Floats

    @cached_property
    def index(self) -> dict[str, int]:
        return {entity: row for row, entity in enumerate(self.entities)}

    def intensities_of(self, words: Sequence[str]) -> Floats:
        known = dict(zip(self.entities, self.intensities, strict=True))
        return np.array([known.get(word, UNKNOWN_INTENSITY) for word in words], np.float32)

    def with_intensities(self, known: Mapping[str, float]) -> "ConceptSpace":
        given = [known.get(entity, UNKNOWN_INTENSITY) for entity in self.entities]
        return replace(self, intensities=np.array(given, np.float32))

    def save(self, file: Path) -> None:
        arrays = {name: getattr(self, name).astype(np.float16) for name in _ARRAYS}
        with replacing(file) as draft:
            save_file(arrays, draft, {"entities": json.dumps(self.entities), "relations": json.dumps(self.relations)})

    @classmethod
    def load(cls, file: Path) -> "ConceptSpace":
        try:
            with safe_open(file, "np") as stored:
                names = (json.loads(stored.metadata()[key]) for key in ("entities", "relations"))
                return cls(next(names), next(names), *(stored.get_tensor(x).astype(np.float32) for x in _ARRAYS))
        except (SafetensorError, OSError) as error:
            raise SetupError(f"{file} is damaged or missing: restore it or train the model again.") from error


_ARRAYS = ("entity_vectors", "relation_vectors", "intensities")


@dataclass(frozen=True)
class LatentConcepts:
    words: Ints  # places in the finder's word list
    scores: Floats
    sources: Sequence[str]
    relations: Sequence[str]


class Finder(Protocol):
    words: list[str]  # the concepts that a backbone can emit

    def find(self, message: str, emotion: Emotion) -> LatentConcepts: ...


def usable(relation: str) -> bool:
    return relation not in EMOTIONS and not relation.startswith(UNUSED_RELATIONS)


def message_concepts(message: str, space: ConceptSpace) -> list[str]:
    heads = extract(message, space.index)
    return [head for head in heads if head not in TIMES] or heads or [NULL_CONCEPT]


class ConceptFinder:
    """The `count` best of `words` by equation 3, of which a quarter come by way of the emotion."""

    def __init__(self, space: ConceptSpace, words: Sequence[str], count: int = CONCEPTS_FOR_A_REPLY) -> None:
        self.space, self.words, self._count = space, list(words), min(count, len(words))
        self._place = {word: place for place, word in enumerate(words)}
        self._tails = space.entity_vectors[[space.index[word] for word in words]]
        self._null = space.entity_vectors.mean(axis=0)
        # (h + r)·t = h·t + r·t, so each tail's best relation is the same for every head, and known now.
        scores = space.relation_vectors @ self._tails.T
        allowed = np.array(list(map(usable, space.relations)))
        self._best_relation = np.where(allowed[:, None], scores, -np.inf).argmax(axis=0)
        self._bonus: dict[Emotion | None, Floats] = {one: scores[space.relations.index(one)] for one in EMOTIONS}
        self._bonus[None] = scores[self._best_relation, np.arange(len(words))]
        # A message's best tails are among its heads' own best, and heads recur, so those are remembered.
        self._nearest = lru_cache(REMEMBERED_HEADS)(self._rank)

    def find(self, message: str, emotion: Emotion) -> LatentConcepts:
        heads = message_concepts(message, self.space)
        said = {self._place[word] for word in lemmas(message) if word in self._place}
        chosen: dict[int, tuple[float, str, str]] = {}
        for via, total in ((emotion, self._count // 4), (None, self._count)):
            depth = 1 << (self._count + len(said)).bit_length()
            places, scores = map(np.concatenate, zip(*(self._nearest(head, via, depth) for head in heads), strict=True))
            order = np.argsort(-scores).tolist()
            tails = places.tolist()
            # A word that the person used is not latent, so it is taken only when no other is left.
            for at in chain((at for at in order if tails[at] not in said), order):
                if len(chosen) == total:
                    break
                if tails[at] not in chosen:
                    relation = via or self.space.relations[self._best_relation[tails[at]]]
                    chosen[tails[at]] = scores[at], heads[at * len(heads) // len(tails)], str(relation)
        best, sources, relations = zip(*chosen.values(), strict=True)
        return LatentConcepts(np.array(list(chosen), np.int64), np.array(best, np.float32), sources, relations)

    def _rank(self, head: str, via: Emotion | None, depth: int) -> tuple[NDArray[np.int32], Floats]:
        """The best tails of one head, by an emotion or (with None) by ConceptNet's relations."""
        vector = self._null if head == NULL_CONCEPT else self.space.entity_vectors[self.space.index[head]]
        scores = self._tails @ vector + self._bonus[via]
        top = np.argpartition(-scores, min(depth, len(scores) - 1))[:depth]
        return top.astype(np.int32), scores[top]
