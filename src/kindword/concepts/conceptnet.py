"""Reading ConceptNet, as the official dump or as `relation, head, tail, weight`, gzipped or not."""

import gzip
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kindword.concepts.extraction import LONGEST_CONCEPT, lemmas
from kindword.errors import InputError


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str


def read_conceptnet(file: Path, least_frequency: int = 5) -> list[Triple]:
    """English triples of weight 1 or more, on lemmas, less antonyms, self-loops and rare entities."""
    triples = set()
    for relation, head, tail, weight in _assertions(file):
        if weight >= 1 and relation != "Antonym":
            ends = lemmas(head), lemmas(tail)
            if ends[0] != ends[1] and all(0 < len(end) <= LONGEST_CONCEPT for end in ends):
                triples.add(Triple(" ".join(ends[0]), relation, " ".join(ends[1])))
    frequency = Counter(end for triple in triples for end in (triple.head, triple.tail))
    return sorted(t for t in triples if min(frequency[t.head], frequency[t.tail]) >= least_frequency)


def _assertions(file: Path) -> Iterator[tuple[str, str, str, float]]:
    opener = gzip.open if file.suffix == ".gz" else open
    with opener(file, "rt", encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                match line.strip().split("\t"):
                    case [_, relation, head, tail, details]:
                        if head.startswith("/c/en/") and tail.startswith("/c/en/"):
                            weight = json.loads(details)["weight"]
                            yield relation.removeprefix("/r/"), head.split("/")[3], tail.split("/")[3], weight
                    case [relation, head, tail, weight]:
                        yield relation, head, tail, float(weight)
                    case [""]:
                        pass
                    case _:
                        raise ValueError
            except (ValueError, KeyError) as error:
                raise InputError(
                    f"{file}, line {number}, is neither an official ConceptNet assertion "
                    "nor a relation, head, tail and weight separated by tabs."
                ) from error
