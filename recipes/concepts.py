"""Build the EA-CKG and its embeddings, into build/concepts.safetensors: python -m recipes.concepts"""

import logging

from kindword.concepts.conceptnet import read_conceptnet
from kindword.corpus import Pair
from kindword.evaluation.judges import labelled
from kindword.evaluation.triples import triple_accuracy
from kindword.training.concept_space import embed_graph, entities_of
from kindword.training.eackg import emotional_triplets
from kindword.training.intensity import intensities_by_reader
from kindword.training.word_lists import read_glove
from recipes import BUILD, public, start_logging, written

SPACE = BUILD / "concepts.safetensors"
EPOCHS = 60


def main() -> None:
    start_logging()
    pairs = labelled([Pair(turns[-1], reply) for turns, reply in public.listener_replies("train")])
    pairs += [
        Pair(line.turns[-1], reply, emotion) for line in written.reply_lines("train") for emotion, reply in line.replies
    ]
    graph = read_conceptnet(public.CONCEPTNET)
    entities = entities_of(graph)
    emotional = emotional_triplets(pairs, set(entities))
    logging.info("%d entities, %d triples, %d emotional from %d pairs", *map(len, (entities, graph, emotional, pairs)))
    space = embed_graph(graph + emotional, intensities_by_reader(entities), read_glove(public.GLOVE), EPOCHS)
    logging.info("validation accuracy %.3f", triple_accuracy(space, graph + emotional, "valid"))
    space.save(SPACE)


if __name__ == "__main__":
    main()
