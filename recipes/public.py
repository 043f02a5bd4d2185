"""The public data sets, read from the folder that KINDWORD_DATA names (docs/training.md lists them)."""

import gzip
import json
import os
import random
from pathlib import Path
from typing import Any

from kindword.evaluation.judges import read_goemotions

DATA = Path(os.environ.get("KINDWORD_DATA", "../shared/data"))
CONCEPTNET = DATA / "knowledge/conceptnet-en.tsv.gz"
GOEMOTIONS = DATA / "emotion/goemotions"
QUOTES = DATA / "quotes/quotes-500k.csv.gz"
GLOVE = DATA / "knowledge/glove.100d.top50k.txt.gz"

# EmpatheticDialogues' labels that belong plainly to one of our classes, grouped as GoEmotions groups its own.
SITUATION_MOODS = {
    "joy": ("joyful", "excited", "proud", "grateful", "content", "hopeful", "confident", "impressed"),
    "sadness": ("sad", "lonely", "devastated", "disappointed", "guilty", "ashamed", "embarrassed"),
    "anger": ("angry", "annoyed", "furious"),
    "fear": ("afraid", "terrified", "anxious", "apprehensive"),
    "surprise": ("surprised",),
}
MOOD_OF = {label: mood for mood, labels in SITUATION_MOODS.items() for label in labels}


def rows(name: str) -> list[dict[str, Any]]:
    with gzip.open(DATA / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def goemotions(split: str) -> list[tuple[str, str]]:
    return read_goemotions(GOEMOTIONS, split)


def empathetic(split: str) -> list[dict[str, Any]]:
    return [row for row in rows(f"dialogue/empathetic_dialogues/{split}") if row["turns"]]


def situations(split: str) -> list[tuple[str, str]]:
    labelled = ((row["situation"], row["emotion"]) for row in empathetic(split))
    return list({text: MOOD_OF[label] for text, label in labelled if label in MOOD_OF}.items())


def openings(split: str, count: int | None = None) -> list[str]:
    """First messages, in a fixed shuffled order."""
    texts = list(dict.fromkeys(row["turns"][0]["text"] for row in empathetic(split)))
    random.Random(0).shuffle(texts)
    return [text for text in texts if text.strip()][:count]


def listener_replies(split: str) -> list[tuple[tuple[str, ...], str]]:
    """Each reply of the listener, after the turns before it."""
    pairs = []
    for row in empathetic(split):
        texts = [turn["text"].strip() for turn in row["turns"]]
        if all(turn["speaker"] == at % 2 for at, turn in enumerate(row["turns"])) and all(texts):
            pairs += [(tuple(texts[:at]), texts[at]) for at in range(1, len(texts), 2)]
    return pairs
