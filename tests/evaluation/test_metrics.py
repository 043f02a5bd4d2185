import numpy as np
import pytest

from kindword.concepts.conceptnet import Triple
from kindword.evaluation.metrics import Commonsense, distinct, mean, perplexity, share


def test_commonsense_counts_edges_but_not_copied_words():
    commonsense = Commonsense([Triple("dog", "IsA", "pet"), Triple("bone", "RelatedTo", "dog")])
    assert commonsense.count("my dogs", "Pets love bones") == 2
    assert commonsense.count("my dog has a bone", "Pets love bones") == 1


def test_a_share_has_its_wilson_interval():
    assert share([True] * 8 + [False] * 2) == "80.0% (49.0-94.3)"


def test_dist_n_counts_distinct_over_total_ngrams():
    assert distinct(["a b a", "A b"], 1).value == 2 / 5
    assert distinct(["a b a", "A b"], 2).value == 2 / 3


def test_perplexity_weighs_every_token_alike():
    assert perplexity([np.log([0.5, 0.5, 0.5]), np.log([1 / 32])]).value == pytest.approx(4)


def test_a_bootstrap_interval_is_as_wide_as_the_textbook_one():
    value, low, high = mean([0, 1] * 200)
    assert (value, low, high) == pytest.approx((0.5, 0.451, 0.549), abs=0.01)
