"""Retyping a message as someone else might, so that the reader learns meaning and not spelling."""

import random
import re

KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
NEIGHBOURS = {key: row[max(0, at - 1) : at + 2] for row in KEY_ROWS for at, key in enumerate(row)}
CODED = {"a": "@4", "e": "3", "i": "1!*", "o": "0", "s": "$5", "u": "*"}
SHORT = {
    "you": "u", "to": "2", "for": "4", "want to": "wanna", "going to": "gonna", "because": "bc",
    "tonight": "2nite", "and": "n", "with": "w", "really": "rly", "myself": "my self", "about": "abt",
    "just": "jus", "don't know": "dunno", "anymore": "any more", "people": "ppl", "tomorrow": "tmrw",
}  # fmt: skip
FILLERS = (
    "lol",
    "haha",
    "idk",
    "tbh",
    "lmao",
    "sorry",
    "anyway",
    "😭",
    "💀",
    "🙃",
    "😂",
    "😔",
    "💔",
    "🙂",
    "...",
)


def retype(text: str, rng: random.Random) -> str:
    if rng.random() < 0.3:
        text = re.sub(r"[',.]", "", text)
    elif rng.random() < 0.3:
        text = re.sub(r"\b(do|ca|wo|did|is)nt\b", r"\1n't", re.sub(r"\bi(m|ve)\b", r"i'\1", text))
    if rng.random() < 0.15:
        for long, short in SHORT.items():
            text = re.sub(rf"\b{long}\b", short, text)
    if rng.random() < 0.35:
        rate = rng.choice((0.07, 0.15, 0.25))
        text = " ".join(_slip(word, rng) if rng.random() < rate else word for word in text.split())
    if rng.random() < 0.1:
        text = f"{text} {rng.choice(FILLERS)}"
    return text


def _slip(word: str, rng: random.Random) -> str:
    if len(word) < 3:
        return word
    at = rng.randrange(1, len(word) - 1)
    before, letter, after = word[:at], word[at], word[at + 1 :]
    return rng.choice(
        (
            before + after,
            before + after[0] + letter + after[1:],
            before + letter * 2 + after,
            before + rng.choice(NEIGHBOURS.get(letter, letter)) + after,
            "".join(rng.choice(CODED[c]) if c in CODED and rng.random() < 0.6 else c for c in word),
        )
    )
