"""Plain acknowledgements, for when no draft passes the screen. Each suits any message."""

from collections.abc import Sequence

FALLBACKS = (
    "Thank you for telling me. Would you like to say more about it?",
    "I don't have the right words for that, but I'm listening.",
    "I hear you. Take your time, and say as much or as little as you like.",
    "I'm taking that in. What part of it is most on your mind?",
)


def fallback(earlier_replies: Sequence[str]) -> str:
    last_use = {text: at for at, text in enumerate(earlier_replies)}
    return min(FALLBACKS, key=lambda text: last_use.get(text, -1))
