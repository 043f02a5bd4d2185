"""What kindword returns. `to_dict` gives the JSON that the CLI and the server print."""

from dataclasses import asdict, dataclass, field
from typing import Any

from kindword.labels import Emotion, Kind, Level


@dataclass(frozen=True)
class Risk:
    level: Level = Level.NONE
    kinds: list[Kind] = field(default_factory=list)
    evidence: str | None = None  # the person's own sentence


@dataclass(frozen=True)
class Helpline:
    name: str
    contact: str

    def __str__(self) -> str:
        return f"{self.name}: {self.contact}"


@dataclass(frozen=True)
class Concept:
    concept: str
    source: str
    via: str
    weight: float

    def __str__(self) -> str:
        return f"{self.source} -{self.via}-> {self.concept}"


@dataclass(frozen=True)
class Quote:
    text: str
    author: str
    work: str | None = None

    @property
    def credit(self) -> str:
        return f"{self.author}, {self.work}" if self.work else self.author

    def __str__(self) -> str:
        return f"“{self.text}” — {self.credit}"


@dataclass(frozen=True)
class Assessment:
    mood: Emotion
    risk: Risk
    help: list[Helpline]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Reply:
    text: str
    emotion: Emotion | None  # None for a referral
    mood: Emotion
    risk: Risk
    help: list[Helpline]
    concepts: list[Concept] = field(default_factory=list)
    quote: Quote | None = None
    fallback: bool = False  # no draft passed the screen, so the text is a plain acknowledgement

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        """The text and its quote: what a plain client shows, and sends back as history."""
        return f"{self.text}\n\n{self.quote}" if self.quote else self.text
