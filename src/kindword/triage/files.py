"""Inboxes as CSV or xlsx, in and out, with every cell kept as it was."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from kindword.errors import InputError
from kindword.files import replacing
from kindword.settings import Columns
from kindword.tables import Table, as_text, csv_text, find_column, open_bytes, read_csv, table_of

TEXT_NAMES = ("message", "text", "body", "content", "message text", "message body", "msg", "post", "comment")
MOST_ROWS = 1_000_000
MOST_XLSX_CHARACTERS = 32_767


@dataclass(frozen=True)
class Inbox:
    name: str
    header: list[str]
    rows: list[list[Any]]
    delimiter: str = ","


def read_inbox(file: Path, columns: Columns, sheet: str | None = None) -> Inbox:
    with open_bytes(file) as stream:
        return parse_inbox(stream, file.name, columns, sheet)


def parse_inbox(stream: BinaryIO, name: str, columns: Columns, sheet: str | None = None) -> Inbox:
    if name.lower().endswith((".xls", ".ods", ".numbers")):
        raise InputError(f"{name} is in a format that kindword does not read: save it as xlsx or CSV.")
    if name.lower().endswith((".xlsx", ".xlsm")):
        return _parse_xlsx(stream, name, columns, sheet)
    with as_text(stream, name) as text:
        return _inbox(name, read_csv(text, _wanted(columns)))


def _parse_xlsx(stream: BinaryIO, name: str, columns: Columns, sheet: str | None) -> Inbox:
    import openpyxl

    def rows(typed: Any, computed: Any) -> Iterator[list[Any]]:
        """A formula gives its stored result, or its own text where it was never worked out."""
        for page in (typed, computed):
            page.reset_dimensions()  # some programs store a wrong size, and rows would be lost
        for texts, cells in zip(typed.values, computed.rows, strict=True):
            yield [text if cell.value is None else _value(cell) for text, cell in zip(texts, cells, strict=True)]

    try:
        books = (openpyxl.load_workbook(stream, read_only=True, data_only=results) for results in (False, True))
        pages = zip(*(book.worksheets for book in books), strict=True)
        tables = {typed.title: table_of(rows(typed, computed), _wanted(columns)) for typed, computed in pages}
        return _inbox(name, tables[_chosen_sheet(tables, name, sheet, columns)])
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in the zip, XML or openpyxl layer
        raise InputError(f"{name} is not a sound xlsx workbook: save it again, with no password.") from error


def _chosen_sheet(tables: dict[str, Table], name: str, sheet: str | None, columns: Columns) -> str:
    titles = list(tables)
    if sheet:
        fitting = [title for title in titles if title.casefold() == sheet.casefold()]
    else:
        fitting = [title for title in titles if find_column(tables[title].header, _wanted(columns)) is not None]
        fitting = fitting or titles[:1]
    if len(fitting) != 1:
        raise InputError(f"{name} has the sheets {', '.join(titles)}. Choose one with --sheet.")
    return fitting[0]


def _value(cell: Any) -> Any:
    """An id shown as 00042 is stored as 42, with its zeros in the format."""
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format or ""):
        return f"{cell.value:0{len(cell.number_format)}d}"
    return cell.value


def _wanted(columns: Columns) -> tuple[str, ...]:
    return (columns.text,) if columns.text else TEXT_NAMES


def _inbox(name: str, table: Table) -> Inbox:
    kept: list[list[Any]] = list(islice(table.rows, MOST_ROWS + 1))
    if len(kept) > MOST_ROWS:
        raise InputError(f"{name} has more than {MOST_ROWS:,} rows: split it.")
    return Inbox(name, table.header, kept, table.delimiter)


def writable_format(file: Path) -> str:
    if file.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"Cannot write {file.name}: its name must end in .csv, .tsv or .xlsx.")
    if not file.parent.is_dir():
        raise InputError(f"Cannot write {file}: there is no folder {file.parent}.")
    return file.suffix.lower()


def write_inbox(inbox: Inbox, file: Path) -> None:
    content = inbox_bytes(inbox, writable_format(file))
    with replacing(file) as draft:
        draft.write_bytes(content)


def inbox_bytes(inbox: Inbox, suffix: str) -> bytes:
    rows = [inbox.header, *inbox.rows]
    if suffix == ".xlsx":
        return _xlsx_bytes(rows)
    return csv_text(rows, "\t" if suffix == ".tsv" else inbox.delimiter).encode()


def _xlsx_bytes(rows: list[list[Any]]) -> bytes:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if any(isinstance(value, str) and len(value) > MOST_XLSX_CHARACTERS for row in rows for value in row):
        raise InputError(f"A cell has more than the {MOST_XLSX_CHARACTERS:,} characters that xlsx holds: write CSV.")
    book = openpyxl.Workbook(write_only=True)
    page = book.create_sheet("Sorted")
    page.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        written = WriteOnlyCell(page, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        written.data_type = "s"  # or one that starts with = would become a formula
        return written if value else None

    for row in rows:
        page.append([cell(value) for value in row])
    book.save(content := io.BytesIO())
    return content.getvalue()
