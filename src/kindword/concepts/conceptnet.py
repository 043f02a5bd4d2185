"""Reading ConceptNet, as the official dump or as `relation, head, tail, weight`, gzipped or not."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kindword.concepts.extraction import LONGEST_CONCEPT, lemmas
from kindword.errors import InputError
from kindword.tables import as_text, open_bytes

LEAST_FREQUENCY = 5
# Where dropping rare entities would leave fewer triples than this, all are kept.
SMALL_GRAPH = 10_000


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str


def read_conceptnet(file: Path) -> list[Triple]:
    """English triples of weight 1 or more, on lemmas, less antonyms, self-loops and rare entities."""
    triples = set()
    for relation, head, tail, weight in _assertions(file):
        if weight >= 1 and relation != "Antonym":
            ends = lemmas(head), lemmas(tail)
            if ends[0] != ends[1] and all(0 < len(end) <= LONGEST_CONCEPT for end in ends):
                triples.add(Triple(" ".join(ends[0]), relation, " ".join(ends[1])))
    if not triples:
        raise InputError(f"{file} has no English triples of weight 1 or more.")
    frequency = Counter(end for triple in triples for end in (triple.head, triple.tail))
    common = [one for one in triples if min(frequency[one.head], frequency[one.tail]) >= LEAST_FREQUENCY]
    return sorted(common if len(common) >= SMALL_GRAPH else triples)


def _assertions(file: Path) -> Iterator[tuple[str, str, str, float]]:
    with open_bytes(file) as stream, as_text(stream, file.name) as lines:
        for number, line in enumerate(lines, 1):
            try:
                match line.strip().split("\t"):
                    case [_, relation, head, tail, details]:
                        if head.startswith("/c/en/") and tail.startswith("/c/en/"):
                            weight = float(json.loads(details)["weight"])
                            yield relation.removeprefix("/r/"), head.split("/")[3], tail.split("/")[3], weight
                    case [_, _, _, weight] if weight.lower() == "weight":
                        pass
                    case [relation, head, tail, weight]:
                        yield relation, head, tail, float(weight)
                    case [""]:
                        pass
                    case _:
                        raise ValueError
            except (ValueError, KeyError, TypeError) as error:
                raise InputError(
                    f"{file}, line {number}, is neither an official ConceptNet assertion "
                    "nor a relation, head, tail and weight separated by tabs."
                ) from error
