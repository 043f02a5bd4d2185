from kindword.concepts.conceptnet import Triple
from kindword.evaluation.metrics import Commonsense, share


def test_commonsense_counts_edges_but_not_copied_words():
    commonsense = Commonsense([Triple("dog", "IsA", "pet"), Triple("bone", "RelatedTo", "dog")])
    assert commonsense.count("my dogs", "Pets love bones") == 2
    assert commonsense.count("my dog has a bone", "Pets love bones") == 1


def test_a_share_has_its_wilson_interval():
    assert share([True] * 8 + [False] * 2) == "80.0% (49.0-94.3)"
