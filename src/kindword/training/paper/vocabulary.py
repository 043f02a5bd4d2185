"""A corpus's commonest words, as a tokenizer."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from kindword.generation.words import SPECIALS, UNKNOWN, WORD, words_of


def commonest_words(texts: Iterable[str], count: int) -> list[str]:
    """In token order: the special tokens, and then the commonest first."""
    uses = Counter(word for text in texts for word in words_of(text))
    return [*SPECIALS, *(word for word, _ in uses.most_common(count))]


def write_tokenizer(words: list[str], file: Path) -> None:
    tokenizer = Tokenizer(models.WordLevel({word: token for token, word in enumerate(words)}, SPECIALS[UNKNOWN]))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(WORD), "removed", invert=True)
    file.write_text(tokenizer.to_str(), encoding="utf-8")
