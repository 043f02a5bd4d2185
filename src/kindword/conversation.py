"""A caller's message and history, checked against the limits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kindword.errors import InputError
from kindword.labels import EMOTIONS, Emotion

MOST_CHARACTERS = 100_000
MOST_HISTORY_CHARACTERS = 200_000
MOST_HISTORY_TURNS = 2_000

History = Sequence[Mapping[str, str]]


class TooLongError(InputError):
    """Past a limit. The text was not read, so whoever reports this must also say where help is."""


@dataclass(frozen=True)
class Turn:
    from_user: bool
    text: str


@dataclass(frozen=True)
class Message:
    text: str
    history: tuple[Turn, ...] = ()
    emotion: Emotion | None = None  # None is `auto`

    @classmethod
    def checked(cls, text: object, history: object = None, emotion: object = None) -> "Message":
        if not isinstance(text, str):
            raise InputError(f"The text must be a string, not {type(text).__name__}.")
        if len(text) > MOST_CHARACTERS:
            raise TooLongError(f"The message has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}.")
        if not text.strip():
            raise InputError("The message is empty.")
        return cls(_repaired(text), _checked_history(history), checked_emotion(emotion))

    @classmethod
    def from_row(cls, row: Any, emotion: object = None) -> "Message":
        """From a text or an input row. The row's own emotion wins over `emotion`."""
        if isinstance(row, str):
            return cls.checked(row, emotion=emotion)
        if not isinstance(row, Mapping) or "text" not in row:
            raise InputError('A row must be an object with a "text" field.')
        return cls.checked(row["text"], row.get("history"), row.get("emotion") or emotion)


def checked_emotion(emotion: object) -> Emotion | None:
    name = "auto" if emotion is None else str(emotion).strip().lower()
    if name not in ("auto", *EMOTIONS):
        raise InputError(f"Unknown emotion {name[:20]!r}: choose auto, {', '.join(EMOTIONS)}.")
    return None if name == "auto" else Emotion(name)


def _checked_history(history: object) -> tuple[Turn, ...]:
    if history is None:
        return ()
    if not isinstance(history, list | tuple):
        raise InputError('History must be a list of {"role", "content"} objects.')
    if len(history) > MOST_HISTORY_TURNS:
        raise TooLongError(f"The history has {len(history):,} turns, and the limit is {MOST_HISTORY_TURNS:,}.")
    turns = []
    for number, turn in enumerate(history, 1):
        match turn:
            case {"role": "user" | "assistant" as role, "content": str(content)}:
                turns.append(Turn(role == "user", content))
            case _:
                raise InputError(f'History turn {number} needs a role of "user" or "assistant", and text content.')
    if (size := sum(len(turn.text) for turn in turns)) > MOST_HISTORY_CHARACTERS:
        raise TooLongError(f"The history has {size:,} characters, and the limit is {MOST_HISTORY_CHARACTERS:,}.")
    return tuple(Turn(turn.from_user, _repaired(turn.text)) for turn in turns if turn.text.strip())


def _repaired(text: str) -> str:
    """Without lone surrogates, which could not be printed back as evidence."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
