"""From a graph to the embeddings of its entities and relations."""

from collections.abc import Mapping, Sequence

import numpy as np

from kindword.arrays import Floats
from kindword.concepts.conceptnet import Triple
from kindword.concepts.latent import ConceptSpace
from kindword.evaluation.triples import numbered, split_of
from kindword.labels import EMOTIONS
from kindword.training.transe import WIDTH, train_transe


def entities_of(triples: Sequence[Triple]) -> list[str]:
    return sorted({end for triple in triples for end in (triple.head, triple.tail)})


def embed_graph(
    triples: Sequence[Triple], intensities: Mapping[str, float], glove: Mapping[str, Floats], epochs: int, seed: int = 0
) -> ConceptSpace:
    """Train TransE on the graph's training split."""
    entities = entities_of(triples)
    relations = [*sorted({triple.relation for triple in triples} - set(EMOTIONS)), *EMOTIONS]
    training = numbered([one for one in triples if split_of(one) == "train"] or triples, entities, relations)
    vectors = train_transe(training, _starting_vectors(entities, glove), len(relations), epochs, seed)
    return ConceptSpace(entities, relations, *vectors, np.zeros(0, np.float32)).with_intensities(intensities)


def _starting_vectors(entities: Sequence[str], glove: Mapping[str, Floats]) -> Floats:
    """Most entities have only a few edges, and place far better when they start from their words' meaning."""
    vectors = np.random.default_rng(0).normal(0, 0.02, (len(entities), WIDTH)).astype(np.float32)
    centre = np.mean(list(glove.values()), axis=0) if glove else 0
    for row, entity in enumerate(entities):
        if known := [glove[word] for word in entity.split() if word in glove]:
            mean = (np.mean(known, axis=0) - centre)[:WIDTH]
            vectors[row, : len(mean)] += mean
    return vectors
