"""What a conversation says about quotes: ours coming back as history, and the person's wishes."""

import re

from kindword.reading.normaliser import normalise
from kindword.results import Quote

# The shape that `str(reply)` gives, with the marks that a client may have straightened.
_SHOWN = re.compile(r"\n\s*[“\"](?P<text>[^\n]{1,400})[”\"] (?:—|--?) (?P<credit>[^\n]{1,400})\s*$")
_QUOTES = r"(?:quot(?:e|es|ations?)|sayings|platitudes)"
_REFUSES = re.compile(
    rf"\b(?:no|not|stop|enough|without|hate|skip|spare|quit|don'?t|sick of|tired of)\b(?: [\w']+){{0,5}}? {_QUOTES}\b"
    rf"|\b{_QUOTES} (?:off|don'?t help|aren'?t helping|are (?:annoying|useless))\b"
)
_ASKS = re.compile(
    r"\b(?:got|give|send|share|have|need|want|like|love|find|tell|know|any|another)\b(?: [\w']+){0,4}? "
    rf"(?:{_QUOTES}|words of wisdom)\b(?! (?:from|of|on) (?:the|a|my|\d))|^\W*(?:a )?quote\b"
)
_ASKS_AGAIN = re.compile(r"^\W*(?:[\w']+\W+){0,4}(?:another(?: one)?|a different one|one more)\b\W*(?:please|pls)?\W*$")
_ASKS_WHO = re.compile(
    r"^\W*(?:[\w']+\W+){0,3}who(?:'?s| is| was)? (?:said|wrote|that|the author)\b(?:\W+[\w']+){0,3}\W*$"
)


def split_quote(content: str) -> tuple[str, Quote | None]:
    """One of our turns as its reply and its quote."""
    if match := _SHOWN.search(content, max(0, len(content) - 1000)):
        return content[: match.start()].strip(), Quote(match["text"], *match["credit"].strip().split(", ", 1))
    return content, None


def wish(text: str, after_quote: bool) -> bool | None:
    """True if they ask for a quote, False if they ask for none, and None if they do not say."""
    lowered = normalise(text).lower()
    if _REFUSES.search(lowered):
        return False
    return True if _ASKS.search(lowered) or (after_quote and _ASKS_AGAIN.match(lowered)) else None


def asks_who(text: str) -> bool:
    return len(text) < 80 and bool(_ASKS_WHO.match(normalise(text).lower()))
