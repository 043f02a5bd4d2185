"""Latent concepts by walking the EA-CKG, for the ablation without TransE."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

import numpy as np

from kindword.concepts.conceptnet import Triple
from kindword.concepts.extraction import lemmas
from kindword.concepts.latent import NULL_CONCEPT, ConceptSpace, LatentConcepts, message_concepts, usable
from kindword.labels import Emotion

MOST_HOPS = 3

Found = tuple[str, str, str, float]  # a concept, its source, the last relation, and 1 / hops


class NeighbourFinder:
    """The neighbourhood grows until it holds enough. Beyond three hops, concepts are drawn at random."""

    def __init__(self, space: ConceptSpace, triples: Sequence[Triple], words: Sequence[str], count: int) -> None:
        self.words, self._space, self._count = list(words), space, min(count, len(words))
        self._place = {word: place for place, word in enumerate(words)}
        self._related: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._felt: dict[tuple[str, str], list[str]] = defaultdict(list)
        for head, relation, tail in random.Random(0).sample(triples, len(triples)):
            if usable(relation):
                self._related[head].append((relation, tail))
                self._related[tail].append((relation, head))
            else:
                self._felt[head, relation].append(tail)

    def find(self, message: str, emotion: Emotion) -> LatentConcepts:
        heads, said = message_concepts(message, self._space), set(lemmas(message))
        spare = random.Random(message).sample(self.words, min(len(self.words), self._count + len(said)))
        chosen: dict[str, Found] = {}
        for found, total in ((self._emotional(heads, emotion), self._count // 4), (self._walk(heads), self._count)):
            new = (one for one in found if one[0] in self._place and one[0] not in said)
            for one in chain(new, ((word, NULL_CONCEPT, "", 0.0) for word in spare)):
                if len(chosen) == total:
                    break
                chosen.setdefault(one[0], one)
        words, sources, relations, scores = zip(*chosen.values(), strict=True)
        places = np.array([self._place[word] for word in words], np.int64)
        return LatentConcepts(places, np.array(scores, np.float32), sources, relations)

    def _emotional(self, heads: Sequence[str], emotion: Emotion) -> Iterator[Found]:
        """Paths of one or two edges, the last of which is the emotion."""
        near = [(head, head, 1.0) for head in heads]
        near += [(tail, head, 0.5) for head in heads for _, tail in self._related.get(head, ())]
        for start, head, score in near:
            yield from ((tail, head, emotion, score) for tail in self._felt.get((start, emotion), ()))

    def _walk(self, heads: Sequence[str]) -> Iterator[Found]:
        frontier = {head: head for head in heads}
        for hops in range(1, MOST_HOPS + 1):
            starts, frontier = frontier, {}
            # One edge from each start in turn, so that no hub takes every place.
            for edges in zip_longest(*(self._related.get(start, ()) for start in starts)):
                for source, edge in zip(starts.values(), edges, strict=True):
                    if edge:
                        frontier.setdefault(edge[1], source)
                        yield edge[1], source, edge[0], 1 / hops
