"""Undoing coded and mistaken spellings, which WordPiece would shatter into pieces that mean nothing."""

import re
from difflib import get_close_matches

from kindword.inference.tokens import EncoderTokenizer
from kindword.reading.normaliser import normalise

_CODED_LETTERS = str.maketrans("@4310!$57", "aaeioisst")
_SPELLED_OUT = re.compile(r"(?<![\w'])[a-z]([ .\-_])(?:[a-z]\1)+[a-z](?![\w'])")
_WORD = re.compile(r"[a-z0-9$](?:[a-z0-9@$*]|!(?=[a-z])){2,}")
# Words whose loss would hide a disclosure. A near miss that is no English word is read as one of these.
_VITAL = """
    suicide suicidal myself overdose overdosed overdosing killing hurting harming cutting burning hanging ending
    dying alive unalive anymore goodbye burden tonight pills tablets razor blade relapse relapsed bleeding
    abuse abused abusing abusive raped assaulted molested strangled choked threatened threatens punched kicked
    bruises husband boyfriend bulimic bulimia anorexic anorexia starving starve purging purge laxatives vomit
    seizure unconscious breathing breathe swallowed poison stomach pregnant murder self harm harmed kill
""".split()  # noqa: SIM905


class ReaderTokenizer(EncoderTokenizer):
    def encode(self, text: str) -> list[int]:
        lowered = _SPELLED_OUT.sub(lambda match: match[0].replace(match[1], ""), normalise(text).lower())
        return super().encode(_WORD.sub(lambda match: self._respelled(match[0]), lowered))

    def _respelled(self, word: str) -> str:
        if self.knows(word) or not any(map(str.isalpha, word)):
            return word
        decoded = word.translate(_CODED_LETTERS)
        # A number with a unit, such as 5k or 10am, is not a code.
        if not word[0].isdigit() and self.knows(decoded):
            return decoded
        alike = [vital for vital in _VITAL if vital[0] == decoded[0]]
        shuffled = [vital for vital in alike if sorted(vital) == sorted(decoded)]
        near = shuffled or get_close_matches(decoded, alike, 1, 0.78)
        if not near or near[0] == word:
            return word
        import simplemma  # slow to import, and seldom reached

        return word if simplemma.is_known(word, lang="en") else near[0]
