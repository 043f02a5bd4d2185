"""One normaliser for training and serving, so that no typed word is lost to an unknown token."""

import re
import unicodedata

_UNUSUAL = re.compile(r"[^\x20-\x7e]")
_STRETCHED = re.compile(r"(\D)\1{3,}")
# WordPiece gives up on a word of more than 100 characters.
_ENDLESS_WORD = re.compile(r"(\S{40})(?=\S)")


def normalise(text: str) -> str:
    if not text.isascii():
        import ftfy  # slow to import, and most messages are plain ASCII

        text = ftfy.fix_text(text, normalization="NFKC", remove_control_chars=False, unescape_html=False)
    text = _STRETCHED.sub(r"\1\1\1", text)
    text = _UNUSUAL.sub(lambda match: _readable(match[0]), text)
    return " ".join(_ENDLESS_WORD.sub(r"\1 ", text).split())


def _readable(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Cf", "Sk") or character in "\ufe0e\ufe0f":
        return ""  # joiners and skin tones; an invisible character must not split a word
    if category.startswith(("C", "Z")) or character == "\ufffd":
        return " "
    if category == "So":
        return f" {unicodedata.name(character, '').lower()} "
    return character
