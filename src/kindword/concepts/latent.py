"""Latent concepts: where the graph's embeddings lead from a message (CARE, equations 2 and 3)."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from kindword.arrays import Floats, Ints
from kindword.concepts.extraction import extract, lemmas
from kindword.labels import EMOTIONS, Emotion

RELATIONAL = 30
EMOTIONAL = 10
NULL_CONCEPT = "(none)"
# Relations that deny a link, or are about words and not things.
UNUSED_RELATIONS = (
    "Not", "DistinctFrom", "Etymologically", "FormOf", "DerivedFrom", "SymbolOf", "Entails", "InstanceOf", "MannerOf",
    "DefinedAs", "HasContext", "CreatedBy",
)  # fmt: skip
# When a thing happened is rarely what it is about, so these lead only if nothing else does.
TIMES = frozenset(
    (
        "today",
        "tonight",
        "tomorrow",
        "yesterday",
        "morning",
        "afternoon",
        "evening",
        "day",
        "week",
        "month",
        "year",
        "time",
    )
)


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

    def save(self, file: Path) -> None:
        arrays = {name: getattr(self, name).astype(np.float16) for name in _ARRAYS}
        save_file(arrays, file, {"entities": json.dumps(self.entities), "relations": json.dumps(self.relations)})

    @classmethod
    def load(cls, file: Path) -> "ConceptSpace":
        with safe_open(file, "np") as stored:
            names = (json.loads(stored.metadata()[key]) for key in ("entities", "relations"))
            return cls(next(names), next(names), *(stored.get_tensor(x).astype(np.float32) for x in _ARRAYS))


_ARRAYS = ("entity_vectors", "relation_vectors", "intensities")


@dataclass(frozen=True)
class LatentConcepts:
    words: Ints  # places in the finder's word list
    scores: Floats
    sources: list[str]
    relations: list[str]


class ConceptFinder:
    """Searches among `words`: the concepts that a backbone can emit."""

    def __init__(self, space: ConceptSpace, words: Sequence[str]) -> None:
        self.space = space
        self.words = list(words)
        self._place = {word: place for place, word in enumerate(words)}
        self._tails = space.entity_vectors[[space.index[word] for word in words]]
        self._null = space.entity_vectors.mean(axis=0, keepdims=True)
        # (h + r)·t = h·t + r·t, so each tail's best relation is the same for every head, and known now.
        self._relation_scores = space.relation_vectors @ self._tails.T
        usable = [name not in EMOTIONS and not name.startswith(UNUSED_RELATIONS) for name in space.relations]
        self._best_relation = np.where(np.array(usable)[:, None], self._relation_scores, -np.inf).argmax(axis=0)

    def find(self, message: str, emotion: Emotion) -> LatentConcepts:
        heads = extract(message, self.space.index)
        heads = [head for head in heads if head not in TIMES] or heads
        vectors = self.space.entity_vectors[[self.space.index[head] for head in heads]] if heads else self._null
        head_scores = vectors @ self._tails.T
        best_head, nearness = head_scores.argmax(axis=0), head_scores.max(axis=0)
        # A word that the person used is not latent, so it goes below every real score.
        nearness[[self._place[word] for word in lemmas(message) if word in self._place]] -= 10

        everyone = np.arange(len(self.words))
        felt = np.full_like(everyone, self.space.relations.index(emotion))
        chosen: list[tuple[int, int, float]] = []
        for relations, count in ((felt, EMOTIONAL), (self._best_relation, RELATIONAL)):
            scores = nearness + self._relation_scores[relations, everyone]
            top = np.argsort(-scores)[:count]
            top = top[np.isfinite(scores[top])]
            chosen += zip(top, relations[top], scores[top], strict=True)
            nearness[top] = -np.inf
        return LatentConcepts(
            words=np.array([word for word, _, _ in chosen], np.int64),
            scores=np.array([score for _, _, score in chosen], np.float32),
            sources=[heads[best_head[word]] if heads else NULL_CONCEPT for word, _, _ in chosen],
            relations=[self.space.relations[relation] for _, relation, _ in chosen],
        )
