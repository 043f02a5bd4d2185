"""`kindword setup`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument

from kindword.cli import options


def setup(
    folder: Annotated[Path | None, Argument(help="Default: the cache, or KINDWORD_HOME.", show_default=False)] = None,
    model: options.Model = None,
    quotes: options.Quotes = None,
) -> None:
    """Download and prepare the models now, in a folder that also works on a machine with no network."""
    if folder:
        os.environ["KINDWORD_HOME"] = str(folder)
    from kindword.inference.cache import home
    from kindword.quotes.index import QuoteIndex
    from kindword.quotes.search import QuoteSearch
    from kindword.quotes.shelves import default_index

    # Whatever is prepared on first use is prepared by using it.
    options.open_responder(None, None, model).reply("hello")
    for index in (default_index(), *([QuoteIndex(quotes)] if quotes else [])):
        QuoteSearch(index).search("hello")
    print(f"The models are ready in {home()}. To use a copy of that folder, set KINDWORD_HOME to its path.")
