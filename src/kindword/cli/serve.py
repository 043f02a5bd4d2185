"""`kindword serve`."""

from typing import Annotated

from typer import Option

from kindword.cli import options
from kindword.settings import Serving


def serve(
    host: Annotated[str, Option(help="Any address but loopback needs an API key.")] = Serving.host,
    port: Annotated[int, Option(min=0, max=65535)] = Serving.port,
    api_key: Annotated[str | None, Option(envvar="KINDWORD_API_KEY", help="Require this bearer token.")] = None,
    queue: Annotated[int, Option(min=1, help="Replies that may wait before the answer is 429.")] = Serving.queue,
    country: options.Country = None,
    helplines: options.HelplineTable = None,
    model: options.Model = None,
    quotes: options.Quotes = None,
    no_quotes: options.NoQuotes = False,
    religious: options.Religious = False,
    block: options.Block = None,
) -> None:
    """Serve the web page and the HTTP API."""
    serving = Serving(host, port, api_key, queue)
    from kindword.server.run import run

    run(options.open_responder(country, helplines, model, quotes, no_quotes, religious, block), serving)
