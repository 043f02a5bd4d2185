"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kindword.errors import InputError
from kindword.settings import Sampling

if TYPE_CHECKING:
    from kindword.responder import Responder

Text = Annotated[str | None, Argument(help="The message.", show_default=False)]
Input = Annotated[Path | None, Option("--input", help='JSON Lines of {"text": ...}, or - for standard input.')]
Json = Annotated[bool, Option("--json", help="Print one line of JSON for each result.")]
Country = Annotated[str | None, Option(metavar="CC", help="For helplines, such as GB. Default: the locale's.")]
HelplineTable = Annotated[Path | None, Option("--helplines", help="Your own helpline table, as JSON.")]
Model = Annotated[Path | None, Option(metavar="DIR", help="A trained generator in place of the shipped one.")]
Seed = Annotated[int | None, Option(help="Repeats a reply on the same machine.")]
Quotes = Annotated[Path | None, Option("--quotes", metavar="DIR", help="Draw quotes from your own index.")]
NoQuotes = Annotated[bool, Option("--no-quotes", help="Never add a quote.")]
Religious = Annotated[bool, Option("--religious-quotes", help="Allow religious quotes.")]
Block = Annotated[list[str] | None, Option(help="An author, or words from a quote, never to show. Repeatable.")]


def open_responder(
    country: str | None,
    helplines: Path | None,
    model: Path | None = None,
    quotes: Path | None = None,
    no_quotes: bool = False,
    religious: bool = False,
    block: list[str] | None = None,
    sampling: Sampling | None = None,
) -> "Responder":
    from kindword.responder import Responder

    if quotes and no_quotes:
        raise InputError("Give --quotes or --no-quotes, not both.")
    return Responder(
        country, model=model, quotes=quotes or not no_quotes, religious_quotes=religious, block=block or (),
        helplines=helplines, sampling=sampling,
    )  # fmt: skip
