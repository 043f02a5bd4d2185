"""Every timing that users meet, in one run: python -m benchmarks.speed [PART...]"""

import typer

from benchmarks import headline, interfaces

PARTS = {"headline": headline.main} | interfaces.FEATURES
HELP = f"Default: all of {', '.join(PARTS)}."


def main(parts: list[str] | None = typer.Argument(None, help=HELP)) -> None:
    for name in parts or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    typer.run(main)
