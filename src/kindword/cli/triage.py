"""`kindword triage`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kindword.cli import options
from kindword.cli.display import say
from kindword.errors import InputError
from kindword.settings import Columns, DateOrder


def triage(
    inbox: Annotated[Path, Argument(help="A CSV or xlsx file.")],
    out: Annotated[Path, Option("--out", "-o", help="Where to write it sorted, as CSV or xlsx.")],
    text: Annotated[str | None, Option(metavar="COL", help="The messages. Default: found by name.")] = None,
    sender: Annotated[str | None, Option(metavar="COL", help="Read each sender's messages together.")] = None,
    time: Annotated[str | None, Option(metavar="COL", help="When each came. Default: found by name.")] = None,
    labels: Annotated[str | None, Option(metavar="COL", help="True labels, to report the miss rate.")] = None,
    dates: Annotated[DateOrder | None, Option(help="For dates such as 01/02/2026.")] = None,
    sheet: Annotated[str | None, Option(help="The worksheet, if several hold rows.")] = None,
) -> None:
    """Put an inbox in order of urgency."""
    from kindword.triage.files import read_inbox, writable_format, write_inbox
    from kindword.triage.sorting import sort_inbox

    if out.exists() and inbox.exists() and out.samefile(inbox):
        raise InputError(f"{out} is the inbox itself, which is never overwritten: choose another name for -o.")
    writable_format(out)
    columns = Columns(text, sender, time, labels, dates)
    result = sort_inbox(read_inbox(inbox, columns, sheet), columns, options.open_responder(None, None))
    write_inbox(result.inbox, out)
    counts = ", ".join(f"{count:,} {level}" for level, count in Counter(result.levels).items())
    say(f"Wrote {len(result.levels):,} rows to {out}: {counts or 'none'}.")
    say('"none" means that nothing was found, not that the person is safe.')
    for note in result.notes:
        say(note)
