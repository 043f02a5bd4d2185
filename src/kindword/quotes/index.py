"""A quote index on disk: memory-mapped, versioned, and replaced in one step."""

import json
import re
import shutil
import uuid
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from kindword.errors import InputError, SetupError
from kindword.files import write_whole
from kindword.quotes.ngrams import Postings, build_postings
from kindword.quotes.preprocessing import Preprocess
from kindword.quotes.screen import objection
from kindword.results import Quote

FORMAT = 1
MOST_QUOTES = 5_000_000
POINTER = "index.json"
_OURS = re.compile(r"data-[0-9a-f]{32}|index\.(?:json|lock|json\.partial)")


@dataclass
class Report:
    rows: int = 0
    offered: int = 0
    dropped: Counter[str] = field(default_factory=Counter)


class QuoteIndex:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / POINTER).is_file():
            raise InputError(f"{folder} is not a quote index: make one with `kindword quotes index`.")
        try:
            pointer = json.loads((folder / POINTER).read_bytes())
            if pointer["format"] == FORMAT:
                self.data = folder / str(pointer["data"])
                self._rows, self._starts, self.screened = (
                    np.asarray(np.load(self.data / f"{name}.npy", mmap_mode="r"))
                    for name in ("rows", "starts", "screened")
                )
        except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
            raise self._damaged() from error
        if pointer["format"] != FORMAT:
            raise InputError(f"{folder} has index format {pointer['format']}: upgrade kindword to read it.")
        self.postings = cache(self._postings)

    def __len__(self) -> int:
        return len(self.screened)

    def __getitem__(self, row: int) -> Quote:
        return Quote(*json.loads(self._rows[self._starts[row] : self._starts[row + 1]].tobytes()))

    def _postings(self, preprocess: Preprocess, order: int) -> Postings:
        try:
            return Postings.open(self.data / f"{preprocess}-{order}")
        except (OSError, ValueError, EOFError) as error:
            raise self._damaged() from error

    def _damaged(self) -> InputError:
        return InputError(f"The quote index {self.folder} is damaged: build it again with `kindword quotes index`.")


def build_index(quotes: Iterable[Quote], folder: Path) -> Report:
    """The new data is written beside the old, and one rename of the pointer makes it current."""
    from filelock import FileLock

    if folder.exists() and not (folder / POINTER).exists():  # noqa: SIM102
        if folder.is_file() or not all(_OURS.fullmatch(entry.name) for entry in folder.iterdir()):
            raise InputError(f"{folder} holds other files and is not a quote index: choose a new folder.")
    kept, screened, report = _merged(quotes)
    if not kept:
        raise InputError("There is no quote in these files.")
    data = folder / f"data-{uuid.uuid4().hex}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "index.lock"):
            _write(kept, screened, data)
            write_whole(folder / POINTER, json.dumps({"format": FORMAT, "data": data.name}))
            for old in folder.glob("data-*"):
                if old != data and _OURS.fullmatch(old.name):
                    shutil.rmtree(old, ignore_errors=True)
    except (OSError, SetupError) as error:
        shutil.rmtree(data, ignore_errors=True)
        cause = error.__cause__ or error
        raise InputError(f"Cannot write the index to {folder}: {getattr(cause, 'strerror', None) or cause}.") from error
    return report


def _merged(quotes: Iterable[Quote]) -> tuple[list[Quote], list[bool], Report]:
    """Copies become one row. Rows that fail the screen stay, marked, for unscreened searches."""
    report = Report()
    by_text: dict[str, Quote] = {}
    for quote in quotes:
        report.rows += 1
        if report.rows > MOST_QUOTES:
            raise InputError(f"An index holds at most {MOST_QUOTES:,} quotes: split the collection.")
        if not quote.text:
            report.dropped["empty"] += 1
        elif first := by_text.get(quote.text):
            report.dropped["duplicate"] += 1
            by_text[quote.text] = first if first.author else quote
        else:
            by_text[quote.text] = quote
    screened, offered = [], set()
    for quote in by_text.values():
        reason = objection(quote)
        if not reason:
            letters = re.sub(r"\W+", "", quote.text.casefold())
            reason = "duplicate" if letters in offered else None
            offered.add(letters)
        screened.append(not reason)
        report.dropped.update([reason] if reason else [])
    report.offered = sum(screened)
    return list(by_text.values()), screened, report


def _write(quotes: list[Quote], screened: list[bool], data: Path) -> None:
    data.mkdir()
    rows = [json.dumps([quote.text, quote.author, quote.work], ensure_ascii=False).encode() for quote in quotes]
    np.save(data / "rows.npy", np.frombuffer(b"".join(rows), np.uint8))
    np.save(data / "starts.npy", np.cumsum([0, *map(len, rows)]))
    np.save(data / "screened.npy", np.array(screened))
    del rows
    for preprocess in Preprocess:
        for order, postings in build_postings((quote.text for quote in quotes), preprocess):
            postings.save(data / f"{preprocess}-{order}")
            del postings
