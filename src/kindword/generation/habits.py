"""A model's stock phrases, held back so that people are not all told the same thing. recipes/habits.py finds them."""

import json
from collections import defaultdict
from pathlib import Path

from kindword.files import read_stored, write_whole
from kindword.labels import Emotion

HABITS = "habits.json"

# After each token, what is taken from the logits of some that may follow it.
Restraints = dict[int, dict[int, float]]
Habits = defaultdict[Emotion, Restraints]


def read_habits(folder: Path) -> Habits:
    """A model that was never measured has none."""

    def parse(stored: list[tuple[str, int, int, float]]) -> Habits:
        habits = Habits(dict)
        for emotion, last, token, penalty in stored:
            habits[Emotion(emotion)].setdefault(last, {})[token] = penalty
        return habits

    return read_stored(folder / HABITS, parse) if (folder / HABITS).exists() else Habits(dict)


def write_habits(habits: Habits, folder: Path) -> None:
    rows = [
        (emotion, last, token, round(penalty, 2))
        for emotion, restraints in habits.items()
        for last, penalties in restraints.items()
        for token, penalty in penalties.items()
    ]
    write_whole(folder / HABITS, json.dumps(sorted(rows)) + "\n")
