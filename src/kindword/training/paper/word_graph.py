"""ConceptNet between the words of a vocabulary, as the tables that the graph baselines look things up in."""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from kindword.concepts.conceptnet import Triple
from kindword.concepts.extraction import MOST_CONCEPTS, content_lemmas
from kindword.concepts.latent import ConceptSpace
from kindword.generation.words import PAD, SPECIALS

NEIGHBOURS = 24


class WordGraph(nn.Module):
    """Each word's commonest neighbours, with their relations, and TransE's frozen vectors for both."""

    tails: Tensor  # (words, NEIGHBOURS), padded
    relations: Tensor
    entity_vectors: Tensor
    relation_vectors: Tensor

    def __init__(self, words: Sequence[str], triples: Sequence[Triple], space: ConceptSpace) -> None:
        super().__init__()
        entities = ["" if word in SPECIALS else " ".join(content_lemmas(word)) for word in words]
        token_of = {word: token for token, word in enumerate(words) if word == entities[token]}
        relation_of = {name: at for at, name in enumerate(space.relations)}
        # An edge is followed both ways. Backwards, its vector is the opposite, and lies in the table's second half.
        edges: dict[str, dict[int, int]] = defaultdict(dict)
        for head, relation, tail in triples:
            for start, end, offset in ((head, tail, 0), (tail, head, len(relation_of))):
                if end in token_of:
                    edges[start].setdefault(token_of[end], relation_of[relation] + offset)
        nearest = [sorted(edges.get(entity, {}).items())[:NEIGHBOURS] for entity in entities]
        table = torch.tensor([row + [(PAD, 0)] * (NEIGHBOURS - len(row)) for row in nearest])
        vectors = torch.tensor(space.entity_vectors[[space.index.get(entity, 0) for entity in entities]])
        forwards = torch.tensor(space.relation_vectors)
        for name, values in {
            "tails": table[..., 0],
            "relations": table[..., 1],
            "entity_vectors": vectors * (table[:, :1, 0] != PAD),
            "relation_vectors": torch.cat([forwards, -forwards]),
        }.items():
            self.register_buffer(name, values, persistent=False)

    @property
    def width(self) -> int:
        return self.entity_vectors.shape[1]

    def concepts_in(self, message: Tensor) -> tuple[Tensor, Tensor]:
        """The places and the tokens of a message's first concepts, padded."""
        known = self.tails[message, 0] != PAD
        places = (~known).int().argsort(stable=True)[:, : max(1, min(MOST_CONCEPTS, int(known.sum(1).max())))]
        return places, (message * known).gather(1, places)
