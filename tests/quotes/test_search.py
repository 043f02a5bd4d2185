import json
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kindword import InputError
from kindword.quotes import index as index_module
from kindword.quotes import search as search_module
from kindword.quotes.extras import WORDNET
from kindword.quotes.index import QuoteIndex, build_index
from kindword.quotes.methods import NGRAM_METHODS, ORDER_OF, Method
from kindword.quotes.preprocessing import Preprocess, words
from kindword.quotes.search import QuoteSearch, best
from kindword.results import Quote

SAYINGS = [
    Quote("A good dog makes every walk feel shorter.", "Ada Example"),
    Quote("The sea is calm for those who wait.", "Bo Example"),
    Quote("Money counted twice is money kept.", "Cy Example"),
    Quote("Kill the fool who wakes you early.", "Di Example"),
]
PHRASES = st.lists(st.sampled_from(["I'm", "sad", "Sad.", "the", "dogs", "dog", "won't", "go"]), max_size=9).map(
    " ".join
)


@pytest.fixture
def index(tmp_path):
    build_index(SAYINGS, tmp_path / "index")
    return QuoteIndex(tmp_path / "index")


def brute_force(query, text, method, preprocess):
    size, measure = method.split("-")
    a, b = (
        Counter(zip(*(words(one, preprocess)[at:] for at in range(ORDER_OF[size])), strict=False))
        for one in (query, text)
    )
    if not (a and b):
        return 0
    if measure == "jaccard":
        return len(a.keys() & b.keys()) / len(a.keys() | b.keys())
    return sum(a[gram] * b[gram] for gram in a) / math.hypot(*a.values()) / math.hypot(*b.values())


@given(st.sets(PHRASES.filter(bool), min_size=1, max_size=40), PHRASES)
def test_the_ngram_methods_equal_a_brute_force_loop(tmp_path_factory, texts, query):
    folder = tmp_path_factory.mktemp("index")
    build_index([Quote(text, "") for text in texts], folder)
    search = QuoteSearch(QuoteIndex(folder), unscreened=True)
    for method in NGRAM_METHODS:
        for preprocess in Preprocess:
            expected = sorted(filter(None, (brute_force(query, t, method, preprocess) for t in texts)), reverse=True)
            found = [match.score for match in search.search(query, method, 3, preprocess)]
            assert found == pytest.approx(expected[:3], abs=1e-5)


@given(st.integers(1, 12), st.integers(0, 99))
def test_the_quick_top_k_equals_a_full_sort(count, seed):
    scores = np.random.default_rng(seed).integers(0, 3000, 9000).astype(np.float32)
    assert best(scores, count).tolist() == np.argsort(-scores, kind="stable")[:count].tolist()


def test_preprocessing():
    assert words("I won’t hurt Cats!", Preprocess.LIGHT) == ["i", "will", "not", "hurt", "cats!"]
    assert words("I won’t hurt Cats!", Preprocess.FULL) == ["hurt", "cat"]


@pytest.mark.parametrize(
    ("method", "query"),
    [
        (Method.BM25, "my dogs"),
        (Method.SEMANTIC, "taking my puppy outside"),
        (Method.BERT, "A nice puppy makes each stroll seem quicker."),
        pytest.param(
            Method.WU_PALMER, "puppy stroll", marks=pytest.mark.skipif(not WORDNET.exists(), reason="WordNet")
        ),
    ],
)
@pytest.mark.parametrize("large", [False, True])
def test_each_method_finds_the_dog_whole_or_by_shortlist(index, monkeypatch, method, query, large):
    if large:
        monkeypatch.setattr(search_module, "SCORES_ALL_UP_TO", dict.fromkeys(search_module.SCORES_ALL_UP_TO, 1))
    assert QuoteSearch(index).search(query, method, 1)[0].author == "Ada Example"


def test_only_an_unscreened_search_sees_a_screened_row(index):
    assert QuoteSearch(index).search("fool", Method.BM25) == []
    assert QuoteSearch(index, unscreened=True).search("fool", Method.BM25)[0].author == "Di Example"


def test_the_report_says_what_was_dropped(tmp_path):
    extra = [SAYINGS[0], Quote("", "Nobody"), Quote("The sea is calm, for those who wait!", "Bo Example")]
    report = build_index([*SAYINGS, *extra], tmp_path)
    assert (report.rows, report.offered) == (7, 3)
    assert report.dropped == {"duplicate": 2, "empty": 1, "death or violence": 1}


def test_a_failed_build_leaves_the_old_index_whole(index, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(index_module, "build_postings", full)
    with pytest.raises(InputError, match="No space left"):
        build_index(SAYINGS[:1], index.folder)
    assert QuoteSearch(QuoteIndex(index.folder)).search("sea", Method.BM25)[0].author == "Bo Example"


def test_other_folders_and_later_formats_are_refused(index, tmp_path):
    with pytest.raises(InputError, match="holds other files"):
        build_index(SAYINGS, tmp_path)
    (index.folder / "index.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="upgrade kindword"):
        QuoteIndex(index.folder)


def test_the_commands(kindword, tmp_path):
    (file := tmp_path / "mine.csv").write_text(f"quote,author\n{SAYINGS[0].text},Ada\n")
    assert "1 passed" in kindword("quotes", "index", file, "--out", tmp_path / "index").stdout
    found, flagged = (
        json.loads(kindword("quotes", "search", text, "--index", tmp_path / "index", "--json").stdout)
        for text in ("my dog", "I want to kill myself")
    )
    assert (found["matches"][0]["author"], flagged["matches"]) == ("Ada", [])
    assert "findahelpline.com" in flagged["referral"]
