import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kindword.assets import READER
from kindword.reading.normaliser import normalise
from kindword.reading.spelling import ReaderTokenizer
from kindword.reading.windows import WINDOW_TOKENS, pieces, tokens_of, windows

TOKENIZER = ReaderTokenizer(READER / "tokenizer.json")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("i can’t", "i can't"),
        ("so sad😭really", "so sad loudly crying face really"),
        ("di\u200be", "die"),
        ("one\x00two\nthree", "one two three"),
        ("ｈｅｌｐ", "help"),
        ("nooooooo 10000", "nooo 10000"),
    ],
)
def test_normalising(typed, read):
    assert normalise(typed) == read


@given(st.text(st.characters()))
def test_any_text_becomes_one_encodable_line(text):
    plain = normalise(text)
    assert plain.encode().decode() == " ".join(plain.split())


@pytest.mark.parametrize(
    ("typed", "read"),
    [("su1c1dal", "suicidal"), ("s3lf h@rm", "self harm"), ("suisidal", "suicidal"), ("d.i.e", "die")]
    + [(word, word) for word in ("overdone", "5k", "10am", "burger")],
)
def test_coded_spellings_are_undone_and_real_words_are_not(typed, read):
    assert TOKENIZER.decode(TOKENIZER.encode(typed)) == read


def test_a_typed_control_token_is_plain_text():
    assert TOKENIZER.control("[SEP]") not in TOKENIZER.encode("a [SEP] b")


@given(st.lists(st.sampled_from(["word", "longer sentence.", "\n", "😭🙂", "xq" * 90, "?"]), max_size=200))
def test_windows_fit_and_hold_every_pair_of_neighbours(words):
    parts = list(pieces(" ".join(words), TOKENIZER))
    spans = windows(parts)
    assert all(len(tokens_of(span)) <= WINDOW_TOKENS for span in spans)
    together = {(id(a), id(b)) for span in spans for a, b in itertools.pairwise(span)}
    assert together == {(id(a), id(b)) for a, b in itertools.pairwise(parts)}
    assert len(spans) <= len(parts) + 1
