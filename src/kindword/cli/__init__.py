"""The command line. Commands import their heavy parts when they run, so that `--help` is quick."""

import io
import os
import sys

import typer

from kindword.cli import chat, quotes, reply, research, serve, setup, triage
from kindword.cores import usable_cores
from kindword.errors import InputError, KindwordError

app = typer.Typer(
    help="Kind, private replies, and a pointer to a human when one is needed.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they print local variables, which hold message text
)
for command in (reply.reply, reply.assess, chat.chat, serve.serve, triage.triage, setup.setup, research.train):
    app.command()(command)
app.command("eval")(research.evaluate)
app.command()(research.experiment)
app.add_typer(quotes.app, name="quotes")


def main() -> None:
    os.environ.setdefault("OMP_NUM_THREADS", str(usable_cores()))  # for NumPy and PyTorch, which load later
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app()
    except KindwordError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
