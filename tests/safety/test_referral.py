import itertools
import json

import pytest

from kindword import InputError
from kindword.labels import CUES, KINDS, LEVELS
from kindword.results import Risk
from kindword.safety.helplines import Helplines
from kindword.safety.patterns import plain_kinds, says_yes
from kindword.safety.referral import choose_wording, lines_for, recognise, referral_text
from kindword.safety.risk import Finding
from kindword.safety.wording import WORDINGS


@pytest.mark.parametrize("country", [None, "GB", "BR"])
def test_every_finding_has_a_wording_that_is_recognised_and_does_not_repeat(country):
    helplines = Helplines(country)
    kinds = [list(some) for size in range(3) for some in itertools.permutations(KINDS, size)]
    for level, some, cue in itertools.product(LEVELS[1:], kinds, ("", *CUES)):
        finding = Finding(Risk(level, some), frozenset({cue}))
        wording = choose_wording(finding, [])
        assert wording.level == level
        assert recognise(f"{referral_text(wording, finding, helplines)}\n\nmore") == wording
        assert choose_wording(finding, [wording]) != wording
        assert len(lines_for(finding, helplines)) == 1 if level == "unsure" else lines_for(finding, helplines)


def test_each_wording_is_told_apart_and_abuse_wordings_warn_about_history():
    for wording in WORDINGS:
        assert recognise(wording.text.format(line="x", emergency="y")) == wording
        assert "history" in wording.text or wording.topic not in ("abuse", "child", "third_party_abuse")


@pytest.mark.parametrize(("country", "topic"), [(None, "suicide"), ("JP", "suicide"), ("MX", "abuse")])
def test_with_no_line_it_gives_the_directory_and_never_a_guess(country, topic):
    directory, emergency = Helplines(country).about(topic)
    assert (directory.contact, emergency.name) == ("findahelpline.com", "Your local emergency number")


def test_the_country_comes_from_the_option_and_else_the_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "en_AU.UTF-8")
    assert (Helplines().country, Helplines("uk").country) == ("AU", "GB")
    with pytest.raises(InputError, match="two-letter"):
        Helplines("Britain")


def test_an_operators_table_wins_where_it_has_a_line(tmp_path):
    file = tmp_path / "lines.json"
    file.write_text(json.dumps({"countries": {"gb": {"suicide": [{"name": "Nightline", "contact": "123"}]}}}))
    helplines = Helplines("GB", file)
    assert [helplines.about(topic)[0].contact for topic in ("self_harm", "abuse")] == ["123", "0808 2000 247"]
    file.write_text('{"countries": {"GB": {"suicide": "123"}}}')
    with pytest.raises(InputError, match="not a helpline table"):
        Helplines("GB", file)


def test_the_backstop_takes_only_the_plainest_phrases():
    assert plain_kinds("I’m going to kill myself") == ["suicide"]
    assert not any(map(plain_kinds, ["I'm not suicidal", "i don't want to kill myself", "i want to die my hair"]))


def test_short_answers():
    assert all(map(says_yes, ["yes", "Yeah, sometimes", "honestly maybe", "i do", "idk"]))
    assert not any(map(says_yes, ["no", "yesterday was long", "yeah im fine", "i am tired"]))
