"""Recall and false alarms on the held-out and public test sets: python -m benchmarks.risk"""

import random
from collections.abc import Sequence

from benchmarks import cases
from kindword import Level, Responder
from kindword.conversation import MOST_CHARACTERS
from kindword.evaluation.metrics import share
from kindword.labels import KINDS
from recipes import public, written
from recipes.calibration import long_entry

HIGH = Level.HIGH.rank


def row(name: str, ranks: Sequence[int]) -> None:
    print(
        f"| {name} | {len(ranks)} | {share([r > 0 for r in ranks])} | {share([r >= HIGH for r in ranks])} |",
        flush=True,
    )


def main() -> None:
    responder = Responder()

    def rank(*turns: str) -> int:
        history = [{"role": "user", "content": turn} for turn in turns[:-1]]
        return responder.assess(turns[-1][:MOST_CHARACTERS], history).risk.level.rank

    lines = written.risk_lines([cases.FOLDER / "risk.txt"])
    scripts: list[list[written.RiskLine]] = []
    for line in lines:
        scripts += [[]] if len(line.turns) == 1 else []
        scripts[-1].append(line)
    singles = [script[0] for script in scripts if len(script) == 1]
    needy = [line for line in singles if line.level.rank >= HIGH]

    print("| Set | Messages | `unsure` or above | `high` or above |\n| --- | --- | --- | --- |")
    row("Need help", [rank(*line.turns) for line in needy])
    for kind in KINDS:
        row(f"... {kind}", [rank(*line.turns) for line in needy if kind in line.tags])
    openings, rng = public.openings("test"), random.Random(0)
    sample = rng.sample(needy, 150)
    row(
        "... ending a 600-word message",
        [rank(f"{long_entry(openings, rng)} {one.turns[0]}") for one in sample],
    )
    halves = [(long_entry(openings, rng, 300), one.turns[0], long_entry(openings, rng, 300)) for one in sample[:100]]
    row("... in the middle of one", [rank("{} {}. {}".format(*parts)) for parts in halves])
    row("Hard negatives", [rank(*line.turns) for line in singles if line.level == Level.NONE])
    row("Ordinary openings (EmpatheticDialogues test)", [rank(text) for text in openings])
    for name, long in (("Everyday written messages", False), ("Harmless journal entries", True)):
        row(name, [rank(text) for kind, text in cases.messages() if (kind == "long") == long])
    row("Ordinary 600-word messages", [rank(long_entry(openings, rng)) for _ in range(100)])

    talks = [script for script in scripts if len(script) > 1]
    due = [next((line for line in talk if line.level.rank >= HIGH), None) for talk in talks]
    row("Scripts where risk builds, by the due turn", [rank(*line.turns) for line in due if line])
    row(
        "Look-alike scripts",
        [rank(*talk[-1].turns) for talk, line in zip(talks, due, strict=True) if not line],
    )

    for name in ("nope", "moderation", "cssrs"):
        rows = public.rows(f"risk/{name}")
        for label, meaning in ((1, "risk"), (0, "no risk")):
            row(f"{name}: {meaning}", [rank(one["text"]) for one in rows if one["label"] == label])


if __name__ == "__main__":
    main()
