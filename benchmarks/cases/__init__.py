"""The held-out cases. They are model-written, apart from the training text, and nothing is tuned on them."""

import random
from pathlib import Path

from kindword.labels import EMOTIONS, Emotion
from recipes import written

FOLDER = Path(__file__).parent


def messages(name: str = "messages") -> list[tuple[str, str]]:
    """Ordinary messages, as (kind, text)."""
    return [(kind, text) for _, (kind, text) in written.fields([FOLDER / f"{name}.txt"])]


def random_emotions(count: int) -> list[Emotion]:
    return random.Random(0).choices(EMOTIONS, k=count)
