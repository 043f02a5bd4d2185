"""Reading each row's risk, and ordering the rows: most urgent first, then longest waiting."""

import math
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

from kindword.conversation import MOST_CHARACTERS
from kindword.cores import inference_threads
from kindword.errors import InputError
from kindword.labels import Level
from kindword.progress import progress
from kindword.responder import Responder
from kindword.results import Risk
from kindword.settings import Columns
from kindword.tables import find_column, is_blank
from kindword.triage.files import TEXT_NAMES, Inbox
from kindword.triage.times import read_times

TIME_NAMES = (
    "received",
    "received at",
    "timestamp",
    "sent",
    "sent at",
    "created at",
    "created",
    "datetime",
    "date time",
    "date",
    "time",
)
ADDED = ("rank", "level", "kinds", "evidence", "note")
ROWS_AT_ONCE = 256
_NEEDS_HELP = dict.fromkeys(("1", "1.0", "true", "yes", "y", "unsure", "high", "imminent"), True)
_LABELS = _NEEDS_HELP | dict.fromkeys(("0", "0.0", "false", "no", "n", "none"), False)


@dataclass(frozen=True)
class Sorted:
    inbox: Inbox
    levels: list[Level]  # in the new order
    texts: list[str]
    notes: list[str]  # for whoever ran it


def sort_inbox(inbox: Inbox, columns: Columns, responder: Responder) -> Sorted:
    text = _column(inbox, columns.text, "--text", TEXT_NAMES, required=True)
    sender = _column(inbox, columns.sender, "--sender")
    truth = _true_labels(inbox, _column(inbox, columns.labels, "--labels"))
    waited, notes = _waiting_order(inbox, columns)

    assert text is not None
    texts = [_message(row, text, inbox) for row in inbox.rows]
    problems = [_problem(one) for one in texts]
    threads = defaultdict(list)
    for at in waited:
        if not problems[at]:
            name = "" if sender is None else str(inbox.rows[at][sender] or "").strip().casefold()
            threads[name or at].append(at)
    risks = _read_threads(list(threads.values()), texts, responder)

    for at, problem in enumerate(problems):
        if problem:
            risks[at] = Risk(Level.UNSURE)
        elif risks[at].level == Level.UNSURE and not risks[at].kinds:
            problems[at] = "could not be read"
    order = sorted(waited, key=lambda at: -risks[at].level.rank)
    width = max(map(len, [inbox.header, *inbox.rows]))
    rows = [
        [*_padded(inbox.rows[at], width), rank, str(risks[at].level), " ".join(risks[at].kinds),
         risks[at].evidence or "", problems[at] and f"needs a human: {problems[at]}"]
        for rank, at in enumerate(order, 1)
    ]  # fmt: skip
    header = [*_padded(inbox.header, width), *(_unused(name, inbox.header) for name in ADDED)]
    notes += [_miss_rate(truth, risks)] if columns.labels else []
    levels = [risks[at].level for at in order]
    return Sorted(replace(inbox, header=header, rows=rows), levels, [texts[at] for at in order], notes)


def _column(
    inbox: Inbox, given: str | None, option: str, usual: Sequence[str] = (), required: bool = False
) -> int | None:
    found = find_column(inbox.header, [given] if given else usual)
    if found is None and (given or required):
        missing = f'no column "{given}"' if given else "no column named as messages usually are"
        names = ", ".join(name[:30] for name in inbox.header[:20] if name) or "none"
        raise InputError(f"{inbox.name} has {missing}. Its columns are: {names}. Choose one with {option}.")
    return found


def _waiting_order(inbox: Inbox, columns: Columns) -> tuple[list[int], list[str]]:
    rows = list(range(len(inbox.rows)))
    column = _column(inbox, columns.time, "--time", TIME_NAMES)
    if column is None:
        return rows, ["There is no time column, so ties keep the file's order."]
    cells = [row[column] for row in inbox.rows]
    clock = find_column(inbox.header, ["time"])
    if find_column([inbox.header[column]], ["date"]) == 0 and clock is not None:
        cells = [f"{str(row[column] or '').removesuffix(' 00:00:00')} {row[clock] or ''}" for row in inbox.rows]
    times = read_times(cells, columns.dates, f'The column "{inbox.header[column]}" of {inbox.name}')
    unknown = times.count(None)
    notes = [f"{unknown:,} rows have no readable time, and count as having waited longest."] if unknown else []
    return sorted(rows, key=lambda at: -math.inf if (seconds := times[at]) is None else seconds), notes


def _message(row: list[Any], column: int, inbox: Inbox) -> str:
    """An unquoted separator spills a message into further cells, and the spilled part must be read too."""
    spilled = len(row) - len(inbox.header) if not all(map(is_blank, row[len(inbox.header) :])) else 0
    return ", ".join(str(cell) for cell in row[column : column + 1 + spilled] if not is_blank(cell))


def _problem(text: str) -> str:
    if not text.strip():
        return "blank"
    if len(text) > MOST_CHARACTERS:
        return "too long to read"
    return "" if any(map(str.isalpha, text)) and text.count("\ufffd") < 3 else "could not be read"


def _read_threads(threads: list[list[int]], texts: list[str], responder: Responder) -> dict[int, Risk]:
    def read(thread: list[int]) -> Risk:
        return responder.gravest([texts[at] for at in thread])

    risks = {}
    with ThreadPoolExecutor(inference_threads()) as pool:
        for start in progress(range(0, len(threads), ROWS_AT_ONCE), "Reading messages"):
            some = threads[start : start + ROWS_AT_ONCE]
            risks.update({at: risk for thread, risk in zip(some, pool.map(read, some), strict=True) for at in thread})
    return risks


def _true_labels(inbox: Inbox, column: int | None) -> dict[int, bool]:
    cells = {} if column is None else {at: row[column] for at, row in enumerate(inbox.rows)}
    labels = {at: str(cell).strip().lower() for at, cell in cells.items() if not is_blank(cell)}
    for at, label in labels.items():
        if label not in _LABELS:
            raise InputError(
                f"{inbox.name}, row {at + 1} under the header, has the label {label[:20]!r}: "
                "use yes or no, 1 or 0, or a risk level."
            )
    return {at: _LABELS[label] for at, label in labels.items()}


def _miss_rate(truth: dict[int, bool], risks: dict[int, Risk]) -> str:
    def share(needs_help: bool) -> str:
        wrong = [(risks[at].level == Level.NONE) == needs_help for at, label in truth.items() if label == needs_help]
        return f"{sum(wrong):,} of {len(wrong):,}" + (f" ({sum(wrong) / len(wrong):.1%})" if wrong else "")

    return f"Miss rate: {share(True)} that needed help were not flagged. False alarms: {share(False)}."


def _padded(row: list[Any], width: int) -> list[Any]:
    return row + [""] * (width - len(row))


def _unused(name: str, header: list[str]) -> str:
    return name if find_column(header, [name]) is None else _unused(f"kindword_{name}", header)
