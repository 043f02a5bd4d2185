"""A table as Markdown, CSV and LaTeX. Each cell stays text in all three."""

import re
from collections.abc import Sequence
from pathlib import Path

from kindword.files import write_whole
from kindword.tables import csv_text

Rows = Sequence[Sequence[object]]  # the first is the header

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"} | {
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
}  # fmt: skip


def markdown(rows: Rows) -> str:
    header, *body = ([re.sub(r"[\\|*_`<>\[\]&~]", r"\\\g<0>", _one_line(cell)) for cell in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))


def latex(rows: Rows) -> str:
    def escaped(cell: object) -> str:
        return re.sub(r"[\\~^<>|\[*&%$#_{}]", lambda match: _LATEX.get(match[0], f"\\{match[0]}"), _one_line(cell))

    header, *body = (" & ".join(map(escaped, row)) + r" \\" for row in rows)
    lines = [rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}", r"\hline", header, r"\hline", *body, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def write_table(rows: Rows, folder: Path, name: str) -> None:
    for suffix, text in (("md", markdown(rows)), ("csv", csv_text(rows)), ("tex", latex(rows))):
        write_whole(folder / f"{name}.{suffix}", text)


def _one_line(cell: object) -> str:
    return " ".join(str(cell).split())
