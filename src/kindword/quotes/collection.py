"""Reading quote collections: CSV, JSON, JSON Lines and fortune files, gzipped or not."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from kindword.errors import InputError
from kindword.results import Quote
from kindword.tables import as_text, find_column, open_bytes, parse_json, read_csv

TEXT = ("quote", "quote_text", "quotation", "text", "content", "body", "saying", "quotes", "q")
AUTHOR = ("author", "quote_author", "author_name", "speaker", "by", "attribution", "name", "person", "a")
WORK = ("work", "book", "title")

_FORTUNE_CREDIT = re.compile(r"\n\s*(?:--|—|―)\s*(?=\S)")
_NAME_SUFFIX = re.compile(r",\s*(?=(?:Jr|Sr|II|III|Ph\.?D|M\.?D)\b)")


def read_collection(file: Path) -> Iterator[Quote]:
    """Every row, the empty ones too, so that the caller can count them."""
    suffix = Path(file.name.lower().removesuffix(".gz")).suffix
    with open_bytes(file) as raw, as_text(raw, str(file)) as stream:
        top = list(islice(stream, 200))
        lines = chain(top, stream)
        if suffix in (".json", ".jsonl", ".ndjson"):
            yield from _from_records(_json_records(lines, file), file)
        elif suffix not in (".csv", ".tsv") and any(line.strip() == "%" for line in top):
            yield from _from_fortunes(lines)
        else:
            table = read_csv(lines, TEXT)
            columns = _columns(table.header, file)
            for row in table.rows:
                yield _quote(*("" if at is None else row[at] for at in columns))


def _columns(header: list[str], file: Path) -> list[int | None]:
    columns = [find_column(header, names) for names in (TEXT, AUTHOR, WORK)]
    if columns[0] is None:
        found = ", ".join(name[:30] for name in header[:12]) or "none"
        raise InputError(f'{file} has no quote column. Its columns are: {found}. Name one "quote" or "text".')
    return columns


def _json_records(lines: Iterable[str], file: Path) -> list[Any]:
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    one_a_line = len(numbered) > 1 and numbered[0][1].lstrip()[0] == "{" and numbered[0][1].rstrip()[-1] == "}"
    documents = numbered if one_a_line else [(0, "".join(line for _, line in numbered))]
    records = []
    for number, text in documents:
        try:
            records.append(parse_json(text))
        except InputError as error:
            raise InputError(f"{file}{f', line {number}' if number else ''}: {error}") from error
    if one_a_line:
        return records
    document = records[0]
    if isinstance(document, dict):  # as in {"count": 2, "results": [...]}, or one quote alone
        lists = [value for value in document.values() if isinstance(value, list)]
        is_quote = any(isinstance(document.get(key), str) for key in document if find_column([key], TEXT) == 0)
        return max(lists, key=len) if lists and not is_quote else [document]
    return document if isinstance(document, list) else [document]


def _from_records(records: list[Any], file: Path) -> Iterator[Quote]:
    records = [record if isinstance(record, dict) else {"quote": record} for record in records]
    _columns(list(dict.fromkeys(key for record in records for key in record)), file)
    for record in records:
        keys, values = list(record), list(record.values())
        yield _quote(
            *("" if (at := find_column(keys, names)) is None else values[at] for names in (TEXT, AUTHOR, WORK))
        )


def _from_fortunes(lines: Iterable[str]) -> Iterator[Quote]:
    for fortune in re.split(r"(?m)^%\s*$", "\n".join(line.rstrip() for line in lines)):
        if fortune.strip():
            *text, credit = parts = _FORTUNE_CREDIT.split(fortune.strip())
            yield _quote(" -- ".join(text), credit, "") if text else _quote(parts[0], "", "")


def _quote(text: Any, credit: Any, work: Any) -> Quote:
    if isinstance(credit, dict):
        credit = credit.get("name")
    text, credit, work = (_tidy(value) for value in (text, credit, work))
    author, _, book = _NAME_SUFFIX.sub(" ", credit).partition(",")
    return Quote(text, author.strip(), work or book.strip(' "') or None)


def _tidy(value: Any) -> str:
    return " ".join(value.encode(errors="replace").decode().split()) if isinstance(value, str) else ""
