"""`kindword quotes index` and `kindword quotes search`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from kindword.cli import options
from kindword.cli.display import say
from kindword.cli.rows import run_rows
from kindword.conversation import Message
from kindword.quotes.methods import Method
from kindword.quotes.preprocessing import Preprocess

if TYPE_CHECKING:
    from kindword.quotes.search import Match

app = Typer(help="Index and search quote collections.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def index(
    files: Annotated[list[Path], Argument(help="CSV, JSON, JSON Lines or fortune files, gzipped or not.")],
    out: Annotated[Path, Option(metavar="DIR", help="The index to make or replace.")],
) -> None:
    """Build an index from your own collections."""
    from kindword.progress import progress
    from kindword.quotes.collection import read_collection
    from kindword.quotes.index import build_index

    quotes = (quote for file in files for quote in read_collection(file))
    report = build_index(progress(quotes, "Reading quotes"), out)
    say(f"Read {report.rows:,} rows into {out}. {report.offered:,} passed the screen.")
    for reason, count in report.dropped.most_common():
        say(f"  dropped {count:,}: {reason}")


@app.command()
def search(
    text: options.Text = None,
    file: options.Input = None,
    folder: Annotated[Path | None, Option("--index", metavar="DIR", help="Default: the reviewed quotes.")] = None,
    method: Annotated[Method, Option(case_sensitive=False)] = Method.SEMANTIC,
    top: Annotated[int, Option(metavar="K", help="How many matches.")] = 5,
    preprocess: Annotated[Preprocess | None, Option(help="Default: light for n-grams, full for bm25.")] = None,
    unscreened: Annotated[bool, Option("--unscreened", help="Search every row. Some may be vile.")] = False,
    as_json: options.Json = False,
    country: options.Country = None,
) -> None:
    """Find the quotes most like a text. A research tool: only `reply` judges whether a quote would help."""
    from kindword.quotes.index import QuoteIndex
    from kindword.quotes.search import QuoteSearch
    from kindword.quotes.shelves import default_index

    finder = QuoteSearch(QuoteIndex(folder) if folder else default_index(), unscreened)
    if finder.reranks(method):
        print(f"This index is too large to score whole by {method}, so it reranks a shortlist.", file=sys.stderr)
    # An unscreened file of queries is an experiment. Anything else may be a person, so its risk is read.
    responder = None if unscreened and file else options.open_responder(country, None)

    def find(message: Message) -> tuple[list["Match"], str | None]:
        referral = responder.job(message).verdict.referral if responder else None
        return ([] if referral else finder.search(message.text, method, top, preprocess)), referral

    def show(found: tuple[list["Match"], str | None]) -> None:
        matches, referral = found
        if as_json:
            print(json.dumps({"matches": list(map(asdict, matches))} | ({"referral": referral} if referral else {})))
        else:
            lines = (f"{match.score:.3f}  “{match.text}” — {match.author or 'Unknown'}" for match in matches)
            say(referral or "\n".join(lines) or "No match.")

    check = responder.message if responder else Message.from_row
    run_rows(text, file, check, lambda messages: list(map(find, messages)), show, as_json)
