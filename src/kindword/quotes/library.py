"""The default collection: our labels, joined to the text in the `quotes-library` package."""

import hashlib
import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from kindword.assets import QUOTE_LABELS
from kindword.errors import SetupError
from kindword.results import Quote


@dataclass(frozen=True)
class Reviewed:
    quote: Quote
    grade: int
    good_for: list[str]
    best_for: list[str]
    never_for: list[str]
    religious: bool


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def library_texts(ids: list[int] | None = None) -> dict[int, str]:
    """Read as data only: none of the package's code is imported."""
    try:
        file = Path(str(distribution("quotes-library").locate_file("quotes_library/db.sqlite3")))
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro&immutable=1", uri=True)) as database:
            if ids is None:
                return dict(database.execute("SELECT id, quote FROM Quote"))
            query = "SELECT id, quote FROM Quote WHERE id IN (SELECT value FROM json_each(?))"
            return dict(database.execute(query, [json.dumps(ids)]))
    except (PackageNotFoundError, sqlite3.Error) as error:
        raise SetupError("The quotes-library package is missing or damaged: reinstall kindword.") from error


def reviewed_quotes(labels: Path = QUOTE_LABELS) -> list[Reviewed]:
    """A row whose text is not the one that was read is left out."""
    rows = [json.loads(line) for line in labels.read_bytes().splitlines()]
    texts = library_texts([row["id"] for row in rows])
    return [
        Reviewed(
            Quote(" ".join(text.split()), row["author"]),
            row["grade"],
            row["good"],
            row["best"],
            row["never"],
            row["religious"],
        )
        for row in rows
        if text_hash(text := texts.get(row["id"], "")) == row["hash"]
    ]
