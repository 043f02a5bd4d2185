"""Have the generator's own drafts rated, so that it can learn from them: python -m recipes.practice MODEL

MODEL is the adapter after two stages (recipes.adapter --stages 2). The sheets go to build/practice, and are rated
as benchmarks/RATING.md says. With no MODEL, the ratings are joined into replies/practice.txt.
"""

import json
import random
from pathlib import Path

import numpy as np
import typer

from kindword.generation.generator import Generator
from kindword.settings import Sampling
from recipes import BUILD, written

FOLDER = BUILD / "practice"
SHEETS = 16
MESSAGES_AT_ONCE = 12
# Bolder than the shipped defaults, so that a message's drafts differ.
SAMPLING = Sampling(gamma=0, temperature=0.7, candidates=3)


def write_sheets(model: Path) -> None:
    """A line with a forced reply practises that emotion."""
    lines = written.reply_lines("train", lambda name: "practice" in name)
    random.Random(0).shuffle(lines)
    generator, rng = Generator.open(model), np.random.default_rng(0)
    FOLDER.mkdir(exist_ok=True)
    for sheet in range(SHEETS):
        asked, rows = [(line.turns, line.replies[-1][0]) for line in lines[sheet::SHEETS]], []
        for start in range(0, len(asked), MESSAGES_AT_ONCE):
            some = asked[start : start + MESSAGES_AT_ONCE]
            drafts = generator.draft([(generator.plan(*one), rng) for one in some], SAMPLING)
            rows += [[turns[-1], *(one.text for one in own)] for (turns, _), own in zip(some, drafts, strict=True)]
        (FOLDER / f"{sheet}.key").write_text(json.dumps([emotion for _, emotion in asked]))
        (FOLDER / f"{sheet}.sheet").write_text("".join(f"{at} | {' | '.join(row)}\n" for at, row in enumerate(rows)))


def collect_ratings() -> None:
    lines = []
    for file in sorted(FOLDER.glob("*.rated")):
        emotions = json.loads(file.with_suffix(".key").read_text())
        rows = [row for _, (_, *row) in written.fields([file.with_suffix(".sheet")])]
        for _, (at, *ratings) in written.fields([file]):
            message, *drafts = rows[int(at)]
            rated = (f"{rating}: {draft}" for rating, draft in zip(ratings, drafts, strict=True))
            lines.append(" | ".join([emotions[int(at)], message, *rated]) + "\n")
    written.PRACTICE.write_text("".join(lines), encoding="utf-8")


def main(model: Path | None = typer.Argument(None)) -> None:
    write_sheets(model) if model else collect_ratings()


if __name__ == "__main__":
    typer.run(main)
