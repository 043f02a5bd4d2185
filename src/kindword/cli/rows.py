"""Running a command over one text or a file of rows, where a bad row loses no other."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from kindword.errors import InputError
from kindword.tables import open_bytes, parse_json

ROWS_AT_ONCE = 32
Checked = TypeVar("Checked")
Result = TypeVar("Result")


def run_rows(
    text: str | None,
    file: Path | None,
    check: Callable[[Any], Checked],
    work: Callable[[list[Checked]], Sequence[Result]],
    show: Callable[[Result], None],
    as_json: bool,
) -> None:
    if (text is None) == (file is None):
        raise InputError("Give either a message or --input FILE.")
    if file is None:
        show(work([check(text)])[0])
        return
    failures = total = 0
    rows = _checked_rows(file, check)
    while batch := list(islice(rows, 1 if str(file) == "-" else ROWS_AT_ONCE)):
        results = iter(work([row for row in batch if not isinstance(row, InputError)]))
        for row in batch:
            if isinstance(row, InputError):
                failures += 1
                print(json.dumps({"error": str(row)}) if as_json else f"Error: {row}\n")
            else:
                show(next(results))
        total += len(batch)
        sys.stdout.flush()
    if failures:
        raise InputError(f"{failures} of {total} rows could not be read; each has an error in its place.")


def _checked_rows(file: Path, check: Callable[[Any], Checked]) -> Iterator[Checked | InputError]:
    with nullcontext(sys.stdin.buffer) if str(file) == "-" else open_bytes(file) as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield check(parse_json(line))
            except InputError as error:
                yield InputError(f"Line {number}: {error}")
