"""Text to token ids, with nothing cut off and no control token taken from the text."""

from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from kindword.errors import SetupError


class PlainTokenizer:
    def __init__(self, file: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(file))
        except Exception as error:  # the library raises nothing narrower
            raise SetupError(f"The tokenizer {file} is damaged or missing: delete or reinstall its folder.") from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True

    def encode(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    def decode(self, ids: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(list(ids))
        return text

    def vocabulary(self) -> list[str]:
        """In token order."""
        ids: dict[str, int] = self._tokenizer.get_vocab()
        return sorted(ids, key=ids.__getitem__)

    def knows(self, token: str) -> bool:
        return self._tokenizer.token_to_id(token) is not None

    def control(self, token: str) -> int:
        token_id = self._tokenizer.token_to_id(token)
        if token_id is None:
            raise SetupError(f"This model's tokenizer has no {token}, which kindword needs.")
        return token_id


class EncoderTokenizer(PlainTokenizer):
    def frame(self, turns: Sequence[Sequence[int]]) -> list[int]:
        """An encoder's input: [CLS], then each turn closed by [SEP]."""
        separator = self.control("[SEP]")
        return [self.control("[CLS]"), *(token for turn in turns for token in (*turn, separator))]
