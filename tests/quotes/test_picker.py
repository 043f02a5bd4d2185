import json
from collections import Counter

import pytest

from kindword import Responder
from kindword.assets import QUOTE_LABELS
from kindword.quotes.index import build_index
from kindword.quotes.library import reviewed_quotes
from kindword.quotes.screen import objection
from kindword.quotes.talk import wish
from kindword.results import Quote

FAILED = "i failed my exam again and feel awful"


def test_every_shipped_quote_is_there_screened_and_labelled():
    reviewed = reviewed_quotes()
    assert len(reviewed) == len(QUOTE_LABELS.read_bytes().splitlines())
    assert [one.quote for one in reviewed if objection(one.quote) or not one.good_for] == []
    assert max(Counter(one.quote.author for one in reviewed).values()) <= 20


def test_a_row_whose_text_changed_is_never_shown(tmp_path):
    row = json.loads(QUOTE_LABELS.read_bytes().splitlines()[0])
    (labels := tmp_path / "labels.jsonl").write_text(json.dumps(row | {"hash": "0" * 16}))
    assert reviewed_quotes(labels) == []


@pytest.mark.parametrize("text", ["hello", "thanks!", "what is the capital of Peru?", f"no quotes please, {FAILED}"])
def test_no_quote_is_a_normal_answer(responder, text):
    assert responder.reply(text).quote is None


def test_a_missing_pet_is_not_mourned(responder):
    assert responder.reply("my cat has been missing for three days").quote is None


@pytest.mark.parametrize("as_history", [str, lambda reply: reply.text])
def test_it_names_the_author_never_repeats_and_stops_when_asked(responder, as_history):
    history, replies = [], []
    for text in (FAILED, "who said that?", "give me a different one", "no more quotes", "ok", "ok", FAILED):
        replies.append(reply := responder.reply(text, history))
        history += [{"role": "user", "content": text}, {"role": "assistant", "content": as_history(reply)}]
    first, who, second, *rest = replies
    assert first.quote.author in who.text
    assert second.quote.author != first.quote.author
    assert [reply.quote for reply in rest] == [None] * 4


def test_an_author_can_be_blocked_and_quotes_turned_off(responder):
    author = responder.reply(FAILED).quote.author
    assert Responder(block=[author.upper()]).reply(FAILED).quote.author != author
    assert Responder(quotes=False).reply(FAILED).quote is None


def test_ones_own_index_is_screened_and_religion_is_opt_in(tmp_path):
    kind = Quote("Failing at something does not make you a failure; every mistake helps you learn.", "Ada Example")
    holy = Quote("God is patient with our mistakes, and every mistake helps us learn and grow.", "Bo Example")
    build_index([holy, Quote("Only an idiot fails an exam twice.", "Cy Example")], tmp_path / "holy")
    build_index([kind, Quote("The tide tables are printed on Tuesdays.", "Di Example")], tmp_path / "kind")
    assert Responder(quotes=tmp_path / "kind").reply(FAILED).quote == kind
    assert Responder(quotes=tmp_path / "holy").reply(FAILED).quote is None
    assert Responder(quotes=tmp_path / "holy", religious_quotes=True).reply(FAILED).quote == holy


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("got a quote for that?", True),
        ("please don’t send me any quotes", False),
        ("I got a quote from the roofer", None),
    ],
)
def test_wishes(text, wanted):
    assert wish(text, after_quote=False) is wanted
