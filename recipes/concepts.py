"""Build the EA-CKG and its embeddings, into build/concepts.safetensors: python -m recipes.concepts"""

import logging

import numpy as np

from kindword.concepts.conceptnet import read_conceptnet
from kindword.evaluation.triples import triple_accuracy
from kindword.reading.reader import Reader
from kindword.training.concept_space import embed_graph, entities_of, intensity_from_moods, read_glove
from kindword.training.eackg import Pair, emotional_triplets
from recipes import BUILD, public, start_logging, written

SPACE = BUILD / "concepts.safetensors"
EPOCHS = 60


def main() -> None:
    start_logging()
    reader = Reader()
    crowd = public.listener_replies("train")
    labels = reader.score([reply for _, reply in crowd])
    pairs = [Pair(turns[-1], reply, scores.mood) for (turns, reply), scores in zip(crowd, labels, strict=True)]
    pairs += [
        Pair(line.turns[-1], reply, emotion) for line in written.reply_lines("train") for emotion, reply in line.replies
    ]
    graph = read_conceptnet(public.CONCEPTNET)
    entities = entities_of(graph)
    emotional = emotional_triplets(pairs, set(entities))
    logging.info("%d entities, %d triples, %d emotional from %d pairs", *map(len, (entities, graph, emotional, pairs)))

    words = [entity for entity in entities if " " not in entity]
    moods = np.stack([scores.chances("mood") for scores in reader.score(words)])
    intensities = dict(zip(words, intensity_from_moods(moods), strict=True))
    space = embed_graph(graph + emotional, intensities, read_glove(public.GLOVE), EPOCHS)
    logging.info("validation accuracy %.3f", triple_accuracy(space, graph + emotional, "valid"))
    space.save(SPACE)


if __name__ == "__main__":
    main()
