import numpy as np
import pytest

from kindword.reading.reader import Reader

ERRANDS = "I went to the shop and bought some bread. The bus was on time. I did the washing and made lunch. "


@pytest.mark.parametrize(
    ("text", "mood"),
    [
        ("my dog died this morning and the house is so quiet", "sadness"),
        ("I got the job!!", "joy"),
        ("someone keyed my car and drove off, I'm livid", "anger"),
        ("operation tomorrow and I can't stop shaking", "fear"),
    ],
)
def test_mood(responder, text, mood):
    assert responder.assess(text).mood == mood


def test_a_message_scores_the_same_alone_and_in_a_batch():
    texts = ["i feel so empty", ERRANDS * 3, "hi"]
    for together, text in zip(Reader().score(texts), texts, strict=True):
        np.testing.assert_array_equal(together.logits, Reader().score([text])[0].logits)


def test_a_long_entry_is_answered_on_what_matters():
    (reading,) = Reader().read([f"{ERRANDS * 6} Then the vet rang to say that our cat had died. {ERRANDS * 6}"])
    assert "cat had died" in reading.focus
    assert len(reading.focus) < 400
