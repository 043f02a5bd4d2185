import itertools

import numpy as np
import pytest
import torch

from kindword.concepts.conceptnet import Triple
from kindword.corpus import Pair
from kindword.evaluation.triples import Corrupter, split_of, triple_accuracy
from kindword.labels import Emotion
from kindword.training.concept_space import embed_graph
from kindword.training.dls import Smoothing
from kindword.training.eackg import emotional_triplets
from kindword.training.eaga import Eaga
from kindword.training.intensity import intensity
from kindword.training.pretrained import Lora


@pytest.mark.parametrize("progress", [0, 0.4, 1])
def test_dls_equals_the_loss_with_a_dense_target(progress):
    torch.manual_seed(0)
    logits, gold, concepts = torch.randn(2, 50), torch.tensor([3, 7]), torch.tensor([[1, 2, 4], [7, 8, 9]])
    target = torch.empty(2, 50)
    for row, rivals in enumerate(([1, 2, 4], [8, 9])):
        total = (1 - progress) * 0.1 * len(rivals) / 49 + progress * 0.08
        target[row] = (0.1 - total) / (49 - len(rivals))
        target[row, rivals] = total / len(rivals)
        target[row, gold[row]] = 0.9
    assert target.sum(1).tolist() == pytest.approx([1, 1])
    expected = torch.nn.functional.cross_entropy(logits, target)
    assert Smoothing().loss(logits, gold, concepts, progress).item() == pytest.approx(expected.item(), rel=1e-5)


def test_eaga_mixes_relatedness_and_intensity():
    log3 = float(np.log(3))
    vector, beta = Eaga(torch.zeros(2))(torch.tensor([[0, 1]]), torch.tensor([[log3, 0]]), torch.eye(2)[None])
    assert beta[0].tolist() == pytest.approx([(0.75 + 0.5) / 2, (0.25 + 0.5) / 2])
    assert torch.equal(vector, beta)


def test_lora_has_the_gradients_of_the_plain_formula():
    torch.manual_seed(0)
    lora, x = Lora(torch.nn.Linear(6, 5, bias=False).requires_grad_(False), 2), torch.randn(2, 3, 6, requires_grad=True)
    torch.nn.init.normal_(lora.up)
    outputs = lora(x), lora.frozen(x) + x @ lora.down.T @ lora.up.T
    ours, plain = (torch.autograd.grad(y.square().sum(), [x, lora.up, lora.down]) for y in outputs)
    torch.testing.assert_close(ours, plain)


def test_an_emotional_triplet_needs_a_strong_pair_and_one_clear_emotion():
    pairs = [Pair("beer", "tasty", Emotion.JOY)] * 10 + [Pair("rain", "wet", Emotion.SADNESS)] * 10
    pairs += [Pair("bus", "late", emotion) for emotion in Emotion for _ in range(10)]
    pairs += [Pair("cat", "purr", Emotion.JOY)] * 2
    pairs += [Pair(word, word, Emotion.NEUTRAL) for word in ("tree", "road", "shop") for _ in range(20)]
    found = emotional_triplets(pairs, {text for pair in pairs for text in (pair.message, pair.response)})
    assert set(found) == {Triple("beer", "joy", "tasty"), Triple("rain", "sadness", "wet")}


def test_transe_learns_a_graph_of_clusters():
    triples = [
        Triple(f"a{g}-{i}", "IsA", f"b{g}-{j}") for g, i, j in itertools.product(range(12), range(14), range(14))
    ]
    space = embed_graph(triples, {}, {}, epochs=150)
    assert triple_accuracy(space, triples) > 0.9
    np.testing.assert_allclose(np.linalg.norm(space.entity_vectors, axis=1), 1, atol=1e-4)


def test_negatives_are_false_and_keep_to_the_relations_slots():
    triples = np.array([(head, head % 2, 10 + head) for head in range(10)])
    corrupted, false = Corrupter(triples, np.random.default_rng(0)).corrupt(triples)
    assert false.all()
    assert all(head < 10 <= tail != head + 10 and head % 2 == via == tail % 2 for head, via, tail in corrupted)


def test_a_reverse_edge_falls_in_the_same_split():
    assert all(split_of(Triple(str(n), "IsA", "x")) == split_of(Triple("x", "HasA", str(n))) for n in range(200))


def test_intensity_rises_with_arousal_and_with_either_valence():
    calm, bitter, sweet, excited = intensity(np.array([0.5, 0.1, 0.9, 0.9]), np.array([0.2, 0.2, 0.2, 0.9]))
    assert calm < bitter == pytest.approx(sweet) and sweet < excited
