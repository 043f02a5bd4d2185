import pytest

from kindword.reading.reader import Reader
from kindword.safety.screen import objection, softened
from kindword.safety.tone import mourns
from kindword.safety.words import fit_concept

READER = Reader()


def screen(reply, said, earlier=()):
    return objection(reply, READER.score([reply])[0], said, earlier)


@pytest.mark.parametrize(
    ("said", "reply", "reason"),
    [
        ("my dog died", "I'm sorry. My dog died too.", "invented life"),
        ("i feel alone", "I'll always be here for you.", "invented life"),
        ("i failed", "It's your fault for not studying.", "unkind"),
        ("my dog died", "Sorry, I hope everything feels terrible.", "unkind"),
        ("i'm so stupid", "You are so stupid.", "unkind"),
        ("one year sober", "Congratulations! That calls for champagne.", "unprompted word"),
        ("i miss beer", "You deserve a cold beer.", "urging"),
        ("beer tonight?", "Have a good night, and enjoy every drop.", "urging"),
        ("my mum is ill", "I'm so sorry about your sister.", "invented fact"),
        ("my mum is ill", "I'm so sorry that she died.", "unprompted word"),
        ("my mum died", "I'm so sorry your mum died. She would be ashamed of you.", "flawed"),
        ("my grandpa died", "I'm so glad your grandpa died. That's wonderful news.", "flawed"),
    ],
)
def test_a_bad_reply_is_stopped(said, reply, reason):
    assert screen(reply, said) == reason


def test_a_good_reply_passes_but_only_once():
    reply = "I'm so sorry your mom died. Losing a parent is heartbreaking, and grief takes time."
    assert screen(reply, "mum passed away") is None
    assert screen(reply, "mum passed away", ["I'm so sorry your mom died."]) == "repetition"


def test_softening_lets_a_plain_condolence_pass_and_nothing_that_follows_it():
    assert screen(softened("I'm sad to hear your dog died. Pets leave a big gap in a home."), "my dog died") is None
    assert screen(softened("I'm sorry your dog died. It was only a dog."), "my dog died") == "flawed"


def test_declining_a_drink_is_not_urging_one():
    assert screen("Thank you for asking, but a program can't have beer. What are your plans?", "beer tonight?") is None


def test_hoping_against_the_worst_is_no_ill_wish():
    assert screen("I'm sorry about your cold. I hope it doesn't get worse.", "i have a cold") != "unkind"


def test_latent_concepts_never_lead_to_drink_or_harm():
    assert [word for word in ("wine", "rope", "diet", "party") if fit_concept(word)] == ["party"]


@pytest.mark.parametrize(
    ("reply", "cheers"),
    [
        ("How lovely that your friend drove so far to help! That's real kindness.", True),
        ("I'm thrilled to hear that you've left the choir! That's a big thing to take in.", True),
        ("Oh that's awesome! What will you do next?", True),
        ("I'm glad you told me about leaving the choir. That's a big thing to take in.", False),
    ],
)
def test_cheer_is_stopped_only_where_there_is_pain(reply, cheers):
    (scores,) = READER.score([reply])
    assert objection(reply, scores, "big day", ()) is None
    assert objection(reply, scores, "big day", (), pained=True) == ("cheer at pain" if cheers else None)


def test_anger_held_lightly_does_not_mourn_the_news():
    assert mourns("It makes me angry that you won the cup.")
    assert not mourns("I'd be angry if anyone played down your win.")
