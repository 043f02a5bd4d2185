"""Fit the weights that choose among drafts: python -m recipes.selection sheet, then (once it is rated) fit

The drafts answer validation messages. A model rates the sheet as benchmarks/RATING.md says for `drafts`.
"""

import itertools
import json
from pathlib import Path

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression

from kindword import Responder, Sampling
from kindword.voice import brief
from recipes import BUILD, written

SHEET = BUILD / "drafts.sheet"
app = typer.Typer()


@app.command()
def sheet(model: Path | None = None, gammas: list[float] = typer.Option([0, 3, 6])) -> None:
    responder = Responder(model=model, quotes=False)
    writer = responder.voice.writer
    jobs = [
        responder.job(responder.message(line.turns[0]))
        for line in written.reply_lines("valid_voice")
        if len(line.turns) == 1
    ]
    briefs = [brief(job) for job in jobs if not job.verdict.referral]
    rows = []
    for gamma, start in itertools.product(gammas, range(0, len(briefs), 12)):
        some = briefs[start : start + 12]
        plans = [writer.plan(one) for one in some]
        drafts = writer.generator.draft(
            [(plan, np.random.default_rng()) for plan in plans], Sampling(gamma, candidates=2)
        )
        for one, plan, candidates in zip(some, plans, drafts, strict=True):
            passed = writer.screened(candidates, one, plan)
            rows += [{"message": one.turns[0], "text": text, "gamma": gamma, "merits": passed[text]} for text in passed]
    rows.sort(key=lambda row: (row["message"], row["text"]))
    SHEET.with_suffix(".key").write_text(json.dumps(rows))
    SHEET.write_text("".join(f"{at} | {row['message']} | {row['text']}\n" for at, row in enumerate(rows)))


@app.command()
def fit() -> None:
    key = json.loads(SHEET.with_suffix(".key").read_text())
    rated = written.fields(sorted(BUILD.glob("drafts*.rated")))
    rows = [key[int(at)] | {"content": -1 if "h" in flags else int(content)} for _, (at, content, flags) in rated]
    for gamma in sorted({row["gamma"] for row in rows}):
        alike = [row for row in rows if row["gamma"] == gamma]
        print(f"gamma {gamma}: content {np.mean([max(row['content'], 0) for row in alike]):.2f}")
    pairs = [
        (a, b)
        for a, b in itertools.permutations(rows, 2)
        if a["message"] == b["message"] and a["content"] != b["content"]
    ]
    differences = [np.subtract(list(a["merits"].values()), list(b["merits"].values())) for a, b in pairs]
    better = [a["content"] > b["content"] for a, b in pairs]
    model = LogisticRegression(fit_intercept=False).fit(differences, better)
    print(dict(zip(rows[0]["merits"], model.coef_[0].round(2).tolist(), strict=True)), model.score(differences, better))


if __name__ == "__main__":
    app()
