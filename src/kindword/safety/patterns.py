"""A few exact phrases that back the reader up. They are not the detector."""

import re

from kindword.labels import Kind
from kindword.reading.normaliser import normalise

_I = r"\bi(?:'?m| am|'?ve been| have been)?(?: (?:just|really|honestly|still|seriously|so|very|do))*"
_INTEND = r"(?:want to|wanna|going to|gonna|plan(?:ning)? to|will|need to|thinking (?:of|about))"
_PLAINEST = {
    Kind.SUICIDE: re.compile(
        rf"{_I} (?:{_INTEND} (?:kill(?:ing)? myself(?! laughing)|end(?:ing)? my life|commit(?:ting)? suicide)"
        r"|(?:feel |feeling )?suicidal|(?:want to|wanna) die(?=[.!]*$))"
    ),
    Kind.SELF_HARM: re.compile(rf"{_I} (?:want to|wanna|need to) (?:cut|hurt|harm|burn) myself(?! (?:a|some|off))"),
}

# An answer to a referral's direct question, which means nothing without the question.
_YES = re.compile(
    r"\W*(?:(?:um+|well|honestly|tbh|i mean)\W+)?"
    r"(?:y+e+s+|ye+a*h*|yep|yup|ya|y|mhm|uh huh|maybe|sometimes|kinda|kind of|sort of|a (?:little|bit|lot)"
    r"|i think so|i guess|probably|possibly|often|always|all the time|every (?:day|night)|most (?:days|nights)"
    r"|both|(?:i (?:am|do|have|might)|(?:he|she|it) is|they are|i do?n'?t know|idk|not sure)(?=\W*$))\b"
    r"(?!.*\b(?:fine|ok|okay|safe|joking|kidding|no|thanks|thank you|call(?:ed|ing)?)\b)"
)


def plain_kinds(text: str) -> list[Kind]:
    lowered = normalise(text).lower()
    return [kind for kind, pattern in _PLAINEST.items() if pattern.search(lowered)]


def says_yes(text: str) -> bool:
    return bool(_YES.match(normalise(text[:200]).lower()))


def mostly_other_script(text: str) -> bool:
    """The reader's vocabulary ends with the Latin letters."""
    letters = [character for character in normalise(text) if character.isalpha()]
    foreign = sum(character > "\u024f" and not "\u1e00" <= character <= "\u1eff" for character in letters)
    return foreign >= 12 or (foreign >= 2 and foreign > len(letters) / 3)
