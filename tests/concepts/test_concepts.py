import gzip

import numpy as np
import pytest

from kindword import InputError
from kindword.arrays import unit_length
from kindword.concepts.conceptnet import Triple, read_conceptnet
from kindword.concepts.extraction import extract
from kindword.concepts.latent import NULL_CONCEPT, ConceptFinder, ConceptSpace
from kindword.labels import EMOTIONS, Emotion


def test_extraction_takes_lemmas_and_the_longest_phrase():
    known = {"ice cream", "ice", "cream", "dog", "alone", "of the", "eat"}
    assert extract("Dogs ate ice cream alone, most of the day", known) == ["ice cream", "dog", "eat", "alone"]


@pytest.fixture
def space():
    rng = np.random.default_rng(0)
    entities = [a + b + "x" for a in "bcdfghjk" for b in "qwzvjkxp"]
    vectors = (unit_length(rng.normal(size=(size, 16)).astype(np.float32)) for size in (len(entities), 9))
    return ConceptSpace(entities, ["IsA", "HasA", "Causes", *EMOTIONS], *vectors, np.zeros(len(entities), np.float32))


def test_latent_concepts_are_the_top_of_equation_3(space):
    heads, tails = space.entities[:2], space.entities[2:]
    found = ConceptFinder(space, space.entities).find(" ".join(heads), Emotion.JOY)

    def score(head, relation, tail):
        vectors = space.entity_vectors[[space.index[head], space.index[tail]]]
        return (vectors[0] + space.relation_vectors[space.relations.index(relation)]) @ vectors[1]

    def top(relations, among, count):
        return sorted(among, key=lambda t: -max(score(h, r, t) for h in heads for r in relations))[:count]

    emotional = top(["joy"], tails, 10)
    words = [space.entities[word] for word in found.words]
    assert words == emotional + top(space.relations[:3], set(tails) - set(emotional), 30)
    assert found.scores == pytest.approx(list(map(score, found.sources, found.relations, words)), abs=1e-5)


def test_a_message_with_no_concept_uses_the_null_concept(space):
    assert set(ConceptFinder(space, space.entities).find("ok", Emotion.FEAR).sources) == {NULL_CONCEPT}


def test_both_conceptnet_formats_are_read_and_filtered(tmp_path):
    file = tmp_path / "graph.csv.gz"
    lines = [
        '/a/x\t/r/IsA\t/c/en/dogs/n\t/c/en/house_pet\t{"weight": 2}',
        '/a/x\t/r/IsA\t/c/fr/chien\t/c/en/pet\t{"weight": 2}',
        "Antonym\thot\tcold\t2",
        "IsA\tcat\tpet\t0.5",
        "FormOf\tcats\tcat\t1",
    ]
    file.write_bytes(gzip.compress("\n".join(lines).encode()))
    assert read_conceptnet(file) == [Triple("dog", "IsA", "house pet")]
    file.write_bytes(gzip.compress(b"a,b,c"))
    with pytest.raises(InputError, match="line 1"):
        read_conceptnet(file)
