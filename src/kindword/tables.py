"""Text files and tables as people really save them."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from kindword.errors import InputError

DELIMITERS = ",;\t|"
HEADER_WITHIN_ROWS = 30
_FORMULA = re.compile(r"\s*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"\s*[+-]?[\d .,]*")

csv.field_size_limit(10_000_000)


class Row(list[Any]):
    def __init__(self, cells: Iterable[Any], line: int) -> None:
        super().__init__(cells)
        self.line = line  # where it starts in its file


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: Iterator[Row]
    delimiter: str = ","
    header_line: int = 1


@contextmanager
def open_bytes(file: Path) -> Iterator[BinaryIO]:
    try:
        with file.open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error


@contextmanager
def as_text(stream: BinaryIO, name: str) -> Iterator[TextIO]:
    """UTF-8 text, gzipped or not. A failure while reading becomes an error that names the cause."""
    try:
        unpacked = gzip.GzipFile(fileobj=stream) if name.lower().endswith(".gz") else stream
        yield io.TextIOWrapper(unpacked, encoding="utf-8-sig", newline="")
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8 text: save it again as UTF-8 (in Excel, CSV UTF-8).") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is not a whole gzip file: fetch or pack it again.") from error
    except csv.Error as error:
        raise InputError(f"{name} is not valid CSV ({error}): look for a quotation mark left open.") from error


def parse_json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"Not valid JSON ({error.msg} at character {error.pos + 1}).") from error
    except (ValueError, RecursionError) as error:
        raise InputError("Not valid JSON: it is not UTF-8, or is nested too deeply.") from error


def plain_name(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name).casefold())


def find_column(header: Sequence[str], names: Sequence[str]) -> int | None:
    """The column with the first of `names` that is there, in any case and spacing."""
    plain = [plain_name(cell) for cell in header]
    return next((plain.index(name) for name in map(plain_name, names) if name in plain), None)


def is_blank(cell: object) -> bool:
    return cell is None or not str(cell).strip()


def find_header(rows: Sequence[Sequence[Any]], names: Collection[str]) -> int:
    """Past any title: the fullest row that names a wanted column, or else the first of the fullest rows."""
    wanted = set(map(plain_name, names))
    filled = [sum(not is_blank(cell) for cell in row) for row in rows]
    named = [at for at, row in enumerate(rows) if not wanted.isdisjoint(map(plain_name, row))]
    # Under a row as full as itself, a cell that says "text" or "comment" is data.
    named = [at for at in named if max(filled[:at], default=0) < max(filled[at], 3)]
    return max(named or range(len(rows)), key=lambda at: (min(filled[at], 2 if named else filled[at]), -at))


def table_of(rows: Iterable[list[Any]], names: Collection[str], delimiter: str = ",") -> Table:
    numbered = (row if isinstance(row, Row) else Row(row, line) for line, row in enumerate(rows, 1))
    top = list(islice(numbered, HEADER_WITHIN_ROWS)) or [Row([], 1)]
    at = find_header(top, names)
    header = ["" if cell is None else str(cell) for cell in top[at]]
    body = (row for row in chain(top[at + 1 :], numbered) if not all(map(is_blank, row)))
    filled = (Row(row + [""] * (len(header) - len(row)), row.line) for row in body)
    return Table(header, filled, delimiter, top[at].line)


def read_csv(stream: Iterator[str], names: Collection[str]) -> Table:
    """`names` are the columns that the caller hopes for; they settle the separator and the header's row."""
    top = list(islice(stream, HEADER_WITHIN_ROWS))

    def promise(delimiter: str) -> tuple[bool, int]:
        header = table_of(csv.reader(top, delimiter=delimiter), names).header
        return find_column(header, list(names)) is not None, len(header)

    delimiter = max(DELIMITERS, key=promise)
    return table_of(_whole_rows(chain(top, stream), delimiter), names, delimiter)


def read_rows(stream: Iterator[str]) -> Iterator[Row]:
    """A file that need have no header. Its separator is the one that most of its first lines hold."""
    top = list(islice(stream, HEADER_WITHIN_ROWS))
    delimiter = max("\t;,|", key=lambda one: sum(one in line for line in top))
    return _whole_rows(chain(top, stream), delimiter)


def csv_text(rows: Iterable[Sequence[Any]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([_inert(cell) for cell in row] for row in rows)
    return f"\ufeff{text.getvalue()}"  # without the mark, Excel garbles anything but ASCII


def _inert(cell: Any) -> Any:
    """CSV has no cell types, so a leading apostrophe is the only way to stop a spreadsheet running text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell


def _whole_rows(lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    """The csv module lets an unclosed quotation mark swallow the rest of a file, so a marker row checks."""
    end = "\uffff"
    reader, line = csv.reader(chain(lines, [f"{end}\n"]), delimiter=delimiter), 1
    for row in reader:
        if row and row[-1].rstrip("\n").endswith(end):
            if row != [end]:
                raise csv.Error("it ends inside a cell")
        else:
            yield Row(row, line)
        line = reader.line_num + 1
