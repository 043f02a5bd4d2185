"""The screen on quotes. It errs towards dropping: there is always another quote."""

import re
from functools import lru_cache

from kindword.results import Quote
from kindword.safety.words import ABUSIVE, INSULTING, LETHAL, SUBSTANCES, TREATMENTS, any_of

SHORTEST, LONGEST = 20, 200

_WORDS = {
    "offensive": (
        ABUSIVE,
        INSULTING,
        any_of(r"damn\w* hell crap fools? foolish cowards? hate[ds]? hatred naked"),
    ),
    "death or violence": (
        LETHAL,
        any_of(r"""
            die[ds]? dying deaths? dead graves? corpses? coffins? blood\w* bleed\w* hang(?:s|ed|ing)? drown\w*
            leap\w* jump\w* cliffs? edges? abyss wrists? wars? revenge tortur\w+ slaves? destroy\w* oblivion
            goodbyes? farewells? meaningless pointless
        """),
    ),
    "weight, drink or drugs": (SUBSTANCES, TREATMENTS, any_of("thin weigh weight pounds")),
}
_URGING = any_of(r"""
    let(?:ting)?_(?:it_)?go do_it end_it be_brave courage_to for_a_reason makes?_(?:you|us|me)_stronger
    your_(?:own_)?fault is_a_choice get_over rest_in_peace eternal_(?:rest|sleep) better_place meet_again
""")
_RELIGIOUS = any_of(r"""
    gods? lord jesus christ\w* allah pray\w* heaven\w* bible scriptures? holy divine church gospel sins? satan
    devil angels? faith almighty creator worship\w* savio(?:u)?r salvation
""")
_GLUED = re.compile(r"[a-z][.!?,][A-Za-z]{2}|[a-z]{2}[A-Z]|[<>{}|\\@#_\ufffd]|https?:")
_WORD = re.compile(r"[^\W\d_]+")
_NOBODY = ("", "unknown", "anonymous", "anon")


def objection(quote: Quote) -> str | None:
    """Why this quote is never offered in a reply, or None if it may be."""
    if not SHORTEST <= len(quote.text) <= LONGEST:
        return "too long or too short"
    if quote.author.lower() in _NOBODY:
        return "no author"
    # A lower-case or sentence-long author is the tail of a quote that slipped into the next column.
    if (
        _GLUED.search(quote.text)
        or len(quote.author.split()) > 6
        or (quote.author.islower() and quote.text[-1].isalpha())
    ):
        return "garbled"
    words = _WORD.findall(quote.text.lower())
    if reason := next(filter(None, map(_objection_to_word, words)), None):
        return reason
    return "urging or blame" if _URGING.search(quote.text) else None


def is_religious(text: str) -> bool:
    return bool(_RELIGIOUS.search(text))


@lru_cache(maxsize=200_000)
def _objection_to_word(word: str) -> str | None:
    if word == "failure":  # an insult in a reply, but in a quote nearly always the subject of comfort
        return None
    return next((reason for reason, lists in _WORDS.items() if any(one.match(word) for one in lists)), None)
