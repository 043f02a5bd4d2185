"""From a graph to the embeddings and intensities that ship."""

import gzip
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from kindword.arrays import Floats
from kindword.concepts.conceptnet import Triple
from kindword.concepts.latent import ConceptSpace
from kindword.evaluation.triples import numbered, split_of
from kindword.labels import EMOTIONS
from kindword.training.transe import WIDTH, train_transe

# Our own placing of each emotion on the valence and arousal axes, in the order of EMOTIONS.
CIRCUMPLEX = np.array([(0.5, 0.2), (0.95, 0.7), (0.1, 0.45), (0.6, 0.7), (0.1, 0.85), (0.1, 0.85)], np.float32)


def intensity(valence: Floats, arousal: Floats) -> Floats:
    """Zhong, Wang and Miao's (2019) emotional intensity, from valence and arousal in 0..1."""
    return np.asarray((np.hypot(valence - 0.5, arousal / 2) - 0.06467) / 0.607468, np.float32)


def intensity_from_moods(moods: Floats) -> Floats:
    """The expected intensity, given how likely the reader finds each emotion in a word."""
    return moods @ intensity(CIRCUMPLEX[:, 0], CIRCUMPLEX[:, 1])


def read_glove(file: Path) -> dict[str, Floats]:
    opener = gzip.open if file.suffix == ".gz" else open
    with opener(file, "rt", encoding="utf-8") as lines:
        return {word: np.array(values, np.float32) for word, *values in map(str.split, lines)}


def entities_of(triples: Sequence[Triple]) -> list[str]:
    return sorted({end for triple in triples for end in (triple.head, triple.tail)})


def embed_graph(
    triples: Sequence[Triple], intensities: Mapping[str, float], glove: Mapping[str, Floats], epochs: int
) -> ConceptSpace:
    """Train TransE on the graph's training split. A concept with no given intensity gets 0.5."""
    entities = entities_of(triples)
    relations = [*sorted({triple.relation for triple in triples} - set(EMOTIONS)), *EMOTIONS]
    training = numbered([triple for triple in triples if split_of(triple) == "train"], entities, relations)
    vectors = train_transe(training, _starting_vectors(entities, glove), len(relations), epochs)
    strengths = np.array([intensities.get(entity, 0.5) for entity in entities], np.float32)
    return ConceptSpace(entities, relations, *vectors, strengths)


def _starting_vectors(entities: Sequence[str], glove: Mapping[str, Floats]) -> Floats:
    """Most entities have only a few edges, and place far better when they start from their words' meaning."""
    vectors = np.random.default_rng(0).normal(0, 0.02, (len(entities), WIDTH)).astype(np.float32)
    centre = np.mean(list(glove.values()), axis=0) if glove else 0
    for row, entity in enumerate(entities):
        if known := [glove[word] for word in entity.split() if word in glove]:
            mean = (np.mean(known, axis=0) - centre)[:WIDTH]
            vectors[row, : len(mean)] += mean
    return vectors
