"""`kindword chat`."""

import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from kindword.cli import options
from kindword.cli.display import say, show_reply
from kindword.conversation import checked_emotion
from kindword.errors import InputError
from kindword.safety.wording import NOTICE, NOTICE_EVERY_SECONDS

if TYPE_CHECKING:
    from kindword.responder import Responder

COMMANDS = "Commands: /emotion NAME, /quotes on|off, /explain on|off, /clear, /help, /quit. Nothing is saved."


@dataclass
class Chat:
    responder: "Responder"
    seed: int | None = None
    emotion: str = "auto"
    quotes: bool = True
    explain: bool = False
    history: list[dict[str, str]] = field(default_factory=list)

    def command(self, line: str) -> str | None:
        """None for any other line. Even with a slash ("/srs suicidal"), that is a message and must be read."""
        match line.lower().split():
            case ["/emotion", name]:
                self.emotion = checked_emotion(name) or "auto"
                return f"Emotion: {self.emotion}."
            case ["/quotes" | "/explain" as name, *value] if value in ([], ["on"], ["off"]):
                setting = value == ["on"] if value else not getattr(self, name[1:])
                setattr(self, name[1:], setting)
                return f"{name[1:].capitalize()} {'on' if setting else 'off'}."
            case ["/clear"]:
                self.history.clear()
                return "Cleared."
            case ["/help" | "/emotion"] | ["/quotes" | "/explain", _]:
                return COMMANDS
        return None

    def answer(self, text: str) -> None:
        reply = self.responder.reply(text, self.history, self.emotion, self.seed)
        reply = reply if self.quotes else replace(reply, quote=None)
        show_reply(reply, self.explain)
        self.history += [{"role": "user", "content": text}, {"role": "assistant", "content": str(reply)}]


def chat(
    seed: options.Seed = None,
    country: options.Country = None,
    helplines: options.HelplineTable = None,
    model: options.Model = None,
    quotes: options.Quotes = None,
    no_quotes: options.NoQuotes = False,
    religious: options.Religious = False,
    block: options.Block = None,
) -> None:
    """Talk in the terminal."""
    with suppress(ImportError):  # line editing, where the platform has it
        import readline  # noqa: F401
    talk = Chat(options.open_responder(country, helplines, model, quotes, no_quotes, religious, block), seed)
    say(f"{NOTICE}\n{COMMANDS}")
    noticed = time.time()
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("\n> ").strip()).lower() not in ("/quit", "/exit"):
            if time.time() - noticed >= NOTICE_EVERY_SECONDS:
                say(NOTICE)
                noticed = time.time()
            try:
                if outcome := talk.command(line):
                    say(outcome)
                elif line:
                    talk.answer(line)
            except InputError as error:
                say(str(error))
