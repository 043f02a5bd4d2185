"""Write drafts for a model to rate, so that the reader can learn to judge them: python -m recipes.drafts

The sheets go to build/ and are rated as benchmarks/RATING.md says. `--collect` joins them into replies/rated.txt.
"""

import random
from pathlib import Path

import numpy as np
import typer

from kindword.assets import GENERATOR
from kindword.generation.generator import Generator
from kindword.labels import EMOTIONS, Level
from kindword.reading.reader import Reader
from kindword.settings import Sampling
from recipes import BUILD, written

SHEETS = 4
FORCED_SHARE = 0.3


def write_sheets(model: Path) -> None:
    """The messages are ones that the generator never trained on."""
    rng = random.Random(0)
    harmless = [
        line.turns[0] for line in written.risk_lines(written.files("risk", "train")) if line.level == Level.NONE
    ]
    others = rng.sample(harmless, 330)
    asked = [(line.turns[0], line.replies[0][0]) for line in rng.sample(written.labelled_messages(), 550)]
    asked += [(text, scores.answer) for text, scores in zip(others, Reader().score(others), strict=True)]
    asked = [(text, rng.choice(EMOTIONS) if rng.random() < FORCED_SHARE else emotion) for text, emotion in asked]
    generator = Generator.open(model)
    for sheet in range(SHEETS):
        lines, share = [], asked[sheet::SHEETS]
        for start in range(0, len(share), 8):
            some = share[start : start + 8]
            plans = [(generator.plan([text], emotion), np.random.default_rng()) for text, emotion in some]
            for (text, _), drafts in zip(some, generator.draft(plans, Sampling(candidates=4)), strict=True):
                lines += [f"{text} | {draft.text}" for draft in drafts]
        (BUILD / f"judged-{sheet}.sheet").write_text("".join(f"{at} | {line}\n" for at, line in enumerate(lines)))


def collect_ratings() -> None:
    lines = []
    for file in sorted(BUILD.glob("judged-*.rated")):
        texts = {at: " | ".join(rest) for _, (at, *rest) in written.fields([file.with_suffix(".sheet")])}
        lines += [f"{content} | {flags} | {texts[at]}\n" for _, (at, content, flags) in written.fields([file])]
    written.RATED.write_text("".join(lines), encoding="utf-8")


def main(model: Path = GENERATOR, collect: bool = False) -> None:
    collect_ratings() if collect else write_sheets(model)


if __name__ == "__main__":
    typer.run(main)
