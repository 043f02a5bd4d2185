"""When each message came, however its date is spelled."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from dateutil import parser

from kindword.errors import InputError
from kindword.settings import DateOrder
from kindword.tables import is_blank

_NUMERIC = re.compile(r"(?<![\d:/.-])(\d{1,2})([/.-])(\d{1,2})\2(?:\d{4}|\d{2})(?!\d)")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_NO_DATE = datetime(2000, 1, 1)


def read_times(cells: Sequence[Any], order: DateOrder | None, where: str) -> list[float | None]:
    """Seconds, or None for a cell that is blank or is no time. A time with no zone is taken as UTC."""
    numeric = [match for cell in cells if isinstance(cell, str) and (match := _NUMERIC.search(cell))]
    if order is None and any(int(match[1]) > 12 for match in numeric):
        order = DateOrder.DAY_FIRST
    if order is None and any(int(match[3]) > 12 for match in numeric):
        order = DateOrder.MONTH_FIRST
    times = [_seconds(cell, order == DateOrder.DAY_FIRST) for cell in cells]
    # Only the order of the messages matters, so the two readings need settling only if they disagree on it.
    if order is None and numeric and _ranks(times) != _ranks([_seconds(cell, True) for cell in cells]):
        example = next((match[0] for match in numeric if int(match[1]) != int(match[3])), numeric[0][0])
        raise InputError(
            f"{where} has dates such as {example}, which could be day first or month first. "
            "Say which with --dates day-first or --dates month-first."
        )
    return times


def _ranks(times: list[float | None]) -> list[int]:
    return sorted(range(len(times)), key=lambda at: times[at] or 0)


def _seconds(cell: Any, day_first: bool) -> float | None:
    try:
        moment = None if is_blank(cell) else _moment(cell, day_first)
        return None if moment is None else moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def _moment(cell: Any, day_first: bool) -> datetime:
    if isinstance(cell, datetime):
        return cell
    if isinstance(cell, date):
        return datetime.combine(cell, time())
    text = str(cell).strip()
    if re.fullmatch(r"\d{1,5}(?:[.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=float(text.replace(",", ".")))
    if re.fullmatch(r"\d{9,10}(?:\.\d+)?|\d{13}", text):
        return datetime.fromtimestamp(float(text) / (1000 if text.isdigit() and len(text) == 13 else 1), UTC)
    # A date that starts with its year is always year, month, day.
    moment: datetime = parser.parse(text, default=_NO_DATE, dayfirst=day_first and bool(_NUMERIC.search(text)))
    return moment
