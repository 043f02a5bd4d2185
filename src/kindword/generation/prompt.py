"""The chat template, added by id so that nothing in a message can become a control token."""

from collections.abc import Sequence

from kindword.generation.limits import HISTORY_TOKENS, MESSAGE_TOKENS, REPLY_TOKENS
from kindword.inference.tokens import PlainTokenizer
from kindword.reading.normaliser import normalise


class ChatTokenizer(PlainTokenizer):
    @property
    def stop(self) -> int:
        return self.control("<|im_end|>")

    @property
    def template(self) -> set[int]:
        """Training never teaches the model to avoid these, so a reply must not be offered them."""
        return {*self.turn("user", ()), *self.opening("assistant")}

    def reply(self, text: str) -> list[int]:
        return [*self.encode(normalise(text)), self.stop][:REPLY_TOKENS]

    def word(self, word: str) -> list[int]:
        return self.encode(f" {word}")

    def opening(self, role: str) -> list[int]:
        return [self.control("<|im_start|>"), *self.encode(f"{role}\n")]

    def turn(self, role: str, tokens: Sequence[int]) -> list[int]:
        return [*self.opening(role), *tokens, self.stop, *self.encode("\n")]

    def prompt(self, turns: Sequence[str]) -> tuple[int, ...]:
        """Turns alternate, and end on the person's. The oldest exchanges go when there is no room."""

        def framed(role: str, text: str) -> list[int]:
            return self.turn(role, self.encode(normalise(text))[-MESSAGE_TOKENS:])

        history: list[int] = []
        for at in range(len(turns) - 3, -1, -2):
            exchange = framed("user", turns[at]) + (framed("assistant", turns[at + 1]) if turns[at + 1] else [])
            if len(exchange) + len(history) > HISTORY_TOKENS:
                break
            history = exchange + history
        return (*history, *framed("user", turns[-1]), *self.opening("assistant"))
