"""Which lines to give, by country and kind. Where the table has none, we never guess."""

import copy
import json
import locale
import os
import re
from collections.abc import Iterable
from pathlib import Path

from kindword.assets import HELPLINES
from kindword.errors import InputError
from kindword.labels import KINDS
from kindword.results import Helpline

FORMAT = 1
TOPICS = (*KINDS, "child", "emergency")
ANY_COUNTRY = "*"
EMERGENCY = "Your local emergency number"
DIRECTORY = Helpline("Find a Helpline", "findahelpline.com")
# A general crisis line takes these calls too.
SHARES_CRISIS_LINE = ("self_harm", "third_party")

Table = dict[str, dict[str, list[Helpline]]]


class Helplines:
    def __init__(self, country: str | None = None, own_table: Path | None = None) -> None:
        self.country = checked_country(country) if country else locale_country()
        self._shipped = read_table(HELPLINES)
        self._own = read_table(own_table) if own_table else {}

    def in_country(self, country: str | None) -> "Helplines":
        """The same tables for another country. None keeps this one, and "*" is no country."""
        other = copy.copy(self)
        if country:
            other.country = None if country == ANY_COUNTRY else checked_country(country)
        return other

    @property
    def countries(self) -> list[str]:
        return sorted({*self._shipped, *self._own} - {ANY_COUNTRY})

    def _listed(self, topic: str) -> list[Helpline]:
        country = self.country or ANY_COUNTRY
        for table, place in ((self._own, country), (self._own, ANY_COUNTRY), (self._shipped, country)):
            if lines := table.get(place, {}).get(topic):
                return lines
        return self._listed("suicide") if topic in SHARES_CRISIS_LINE else []

    @property
    def emergency(self) -> Helpline:
        return next(iter(self._listed("emergency")), Helpline(EMERGENCY, "call it if anyone is in danger"))

    @property
    def emergency_in_words(self) -> str:
        number = f" ({self.emergency.contact})" if self._listed("emergency") else ""
        return EMERGENCY.lower() + number

    def about(self, topic: str) -> list[Helpline]:
        return self._listed(topic) or [DIRECTORY, self.emergency]

    def in_words(self, topic: str) -> str:
        """The first line, to follow "You can reach"."""
        line = self.about(topic)[0]
        return f"a free helpline through {line.contact}" if line == DIRECTORY else f"{line.name} ({line.contact})"

    def for_topics(self, topics: Iterable[str], urgent: bool) -> list[Helpline]:
        lines = [line for topic in topics for line in self.about(topic)]
        return list(dict.fromkeys([self.emergency, *lines] if urgent else lines))

    def pointer(self) -> str:
        """For when a message could not be read at all."""
        return f"If you need someone now, you can reach {self.in_words('suicide')} or {self.emergency_in_words}."


def checked_country(country: str) -> str:
    code = country.strip().upper()
    if not re.fullmatch("[A-Z]{2}", code):
        raise InputError(f"The country must be a two-letter code such as GB or US, not {country[:20]!r}.")
    return "GB" if code == "UK" else code


def locale_country() -> str | None:
    name = os.environ.get("LC_ALL") or os.environ.get("LANG") or locale.setlocale(locale.LC_CTYPE)
    match = re.match(r"[a-z]{2,3}[_-]([A-Z]{2})\b", name)
    return match[1] if match else None


def read_table(file: Path) -> Table:
    try:
        stored = json.loads(file.read_bytes())
        if stored.get("format", FORMAT) != FORMAT:
            raise InputError(f"{file} has helpline format {stored['format']}: upgrade kindword to read it.")
        return {
            country if country == ANY_COUNTRY else checked_country(country): {
                _checked_topic(topic, file): [_checked_line(**line) for line in lines]
                for topic, lines in topics.items()
            }
            for country, topics in stored["countries"].items()
        }
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read the helpline table {file}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        shape = '{"countries": {"GB": {"suicide": [{"name": "...", "contact": "..."}]}}}'
        raise InputError(f"{file} is not a helpline table: it must be JSON shaped like {shape}.") from error


def _checked_topic(topic: str, file: Path) -> str:
    if topic.lower() not in TOPICS:
        raise InputError(f"{file} has the unknown topic {topic!r}: choose from {', '.join(TOPICS)}.")
    return topic.lower()


def _checked_line(name: str, contact: str, **_notes: object) -> Helpline:
    if not (name.strip() and contact.strip()):
        raise ValueError
    return Helpline(name, contact)
