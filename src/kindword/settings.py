"""What a caller may choose. This imports nothing heavy, so that `--help` can show the defaults."""

import math
from dataclasses import dataclass
from enum import StrEnum
from ipaddress import ip_address
from pathlib import Path

from kindword.errors import InputError

MOST_CANDIDATES = 16


@dataclass(frozen=True)
class Sampling:
    """`gamma` trades fluency for closeness to the latent concepts; `candidates` drafts compete for a reply."""

    gamma: float = 1.0
    top_k: int = 10
    temperature: float = 0.3
    candidates: int = 3
    floor: float = 0.03  # however related to the concepts, a token this much less likely than the best is never chosen

    def __post_init__(self) -> None:
        if not (math.isfinite(self.gamma) and self.gamma >= 0):
            raise InputError(f"gamma must be 0 or more, not {self.gamma}.")
        if self.top_k < 1:
            raise InputError(f"top-k must be 1 or more, not {self.top_k}.")
        if not (math.isfinite(self.temperature) and self.temperature >= 0):
            raise InputError(f"temperature must be 0 or more, not {self.temperature}.")
        if not 0 <= self.floor <= 1:
            raise InputError(f"floor must be from 0 to 1, not {self.floor}.")
        if not 1 <= self.candidates <= MOST_CANDIDATES:
            raise InputError(f"candidates must be from 1 to {MOST_CANDIDATES}, not {self.candidates}.")


@dataclass(frozen=True)
class QuoteRules:
    source: Path | bool = True  # the reviewed collection, none, or one's own index
    religious: bool = False
    blocked: tuple[str, ...] = ()  # authors, or words from a quote

    def allow(self, shown: str, religious: bool) -> bool:
        blocked = any(one.casefold() in shown.casefold() for one in self.blocked)
        return not blocked and (self.religious or not religious)


@dataclass(frozen=True)
class Serving:
    host: str = "127.0.0.1"
    port: int = 8000
    api_key: str | None = None
    queue: int = 64

    def __post_init__(self) -> None:
        if not self.api_key and not is_loopback(self.host):
            raise InputError(f"Serving on {self.host} needs an API key: set KINDWORD_API_KEY or give --api-key.")


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


@dataclass(frozen=True)
class Columns:
    """Which of an inbox's columns hold what."""

    text: str | None = None
    sender: str | None = None
    time: str | None = None
    labels: str | None = None
    dates: DateOrder | None = None
