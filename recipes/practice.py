"""Have the generator's own drafts rated, so that it can learn from them: python -m recipes.practice ROUND [MODEL]

ROUND is `practice`, with the adapter after two stages (recipes.adapter --stages 2), `rehearsal` after three, or
`polish` after five.
The sheets go to build/ROUND, and are rated as benchmarks/RATING.md says. With no MODEL, the ratings are joined
into replies/ROUND.txt.
"""

import json
import random
from pathlib import Path

import numpy as np
import typer

from kindword.generation.generator import Generator
from kindword.settings import Sampling
from recipes import BUILD, written

MESSAGES_IN_A_SHEET = 150
MESSAGES_AT_ONCE = 6
# Bolder than the shipped defaults, so that a message's drafts differ.
SAMPLING = Sampling(gamma=0, temperature=0.6, candidates=3)


def write_sheets(name: str, model: Path) -> None:
    """A line with a forced reply practises that emotion."""
    lines = written.reply_lines("train", lambda file: name in file)
    random.Random(0).shuffle(lines)
    generator, rng = Generator.open(model), np.random.default_rng(0)
    folder, sheets = BUILD / name, -(-len(lines) // MESSAGES_IN_A_SHEET)
    folder.mkdir(exist_ok=True)
    for sheet in range(sheets):
        asked, rows = [(line.turns, line.replies[-1][0]) for line in lines[sheet::sheets]], []
        for start in range(0, len(asked), MESSAGES_AT_ONCE):
            some = asked[start : start + MESSAGES_AT_ONCE]
            drafts = generator.draft([(generator.plan(*one), rng) for one in some], SAMPLING)
            rows += [[turns[-1], *(one.text for one in own)] for (turns, _), own in zip(some, drafts, strict=True)]
        (folder / f"{sheet}.key").write_text(json.dumps([emotion for _, emotion in asked]))
        (folder / f"{sheet}.sheet").write_text("".join(f"{at} | {' | '.join(row)}\n" for at, row in enumerate(rows)))


def collect_ratings(name: str) -> None:
    lines = []
    for file in sorted((BUILD / name).glob("*.rated")):
        emotions = json.loads(file.with_suffix(".key").read_text())
        rows = [row for _, (_, *row) in written.fields([file.with_suffix(".sheet")])]
        for _, (at, *ratings) in written.fields([file]):
            message, *drafts = rows[int(at)]
            rated = (f"{rating}: {draft}" for rating, draft in zip(ratings, drafts, strict=True))
            lines.append(" | ".join([emotions[int(at)], message, *rated]) + "\n")
    (written.HERE / f"replies/{name}.txt").write_text("".join(lines), encoding="utf-8")


def main(name: str, model: Path | None = typer.Argument(None)) -> None:
    write_sheets(name, model) if model else collect_ratings(name)


if __name__ == "__main__":
    typer.run(main)
