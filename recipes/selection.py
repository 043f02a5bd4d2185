"""Fit the weights that choose among drafts: python -m recipes.selection sheet, then (once it is rated) fit

The drafts answer validation messages. A model rates the sheets as benchmarks/RATING.md says for `selection`.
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

FOLDER = BUILD / "selection"
SHEETS = 3
MESSAGES_AT_ONCE = 8
app = typer.Typer()


@app.command()
def sheet(model: Path | None = None, gammas: list[float] = typer.Option([0, 1, 3])) -> None:
    """Two drafts at each gamma."""
    responder, rng = Responder(model=model, quotes=False), np.random.default_rng(0)
    writer = responder.voice.writer
    texts = [line.turns[0] for line in written.reply_lines("valid_voice") if len(line.turns) == 1]
    briefs = [brief(job) for job in map(responder.job, map(responder.message, texts)) if not job.verdict.referral]
    FOLDER.mkdir(exist_ok=True)
    for number in range(SHEETS):
        own = briefs[number::SHEETS]
        autos = list(map(writer.auto, own))
        drafts: list[dict] = [{} for _ in own]
        for start, gamma in itertools.product(range(0, len(own), MESSAGES_AT_ONCE), gammas):
            plans = [
                writer.generator.plan(own[at].turns, autos[at].emotion)
                for at in range(start, min(start + MESSAGES_AT_ONCE, len(own)))
            ]
            found = writer.generator.draft([(plan, rng) for plan in plans], Sampling(gamma, candidates=2))
            for at, (plan, candidates) in enumerate(zip(plans, found, strict=True), start):
                for text, merits in writer.screened(candidates, own[at], plan, autos[at]).items():
                    drafts[at].setdefault(text, {"merits": merits, "gammas": []})["gammas"].append(gamma)
        lines = (" | ".join([str(at), one.turns[0], *sorted(drafts[at])]) for at, one in enumerate(own) if drafts[at])
        (FOLDER / f"{number}.key").write_text(json.dumps([[one[text] for text in sorted(one)] for one in drafts]))
        (FOLDER / f"{number}.sheet").write_text("\n".join(lines) + "\n", encoding="utf-8")


def rated_rivals() -> list[list[dict]]:
    """For each message, its drafts with their `content`, which is -1 for one that hurts."""
    rivals = []
    for file in sorted(FOLDER.glob("*.rated")):
        key = json.loads(file.with_suffix(".key").read_text())
        for _, (at, *ratings) in written.fields([file]):
            contents = (int(rating) if rating.isdigit() else -1 for rating in ratings)
            rivals.append([draft | {"content": one} for draft, one in zip(key[int(at)], contents, strict=True)])
    return rivals


@app.command()
def fit() -> None:
    rivals = rated_rivals()
    drafts = [draft for group in rivals for draft in group]
    for gamma in sorted({gamma for draft in drafts for gamma in draft["gammas"]}):
        print(f"gamma {gamma}: content {np.mean([max(x['content'], 0) for x in drafts if gamma in x['gammas']]):.2f}")
    pairs = [(a, b) for group in rivals for a, b in itertools.permutations(group, 2) if a["content"] != b["content"]]
    differences = [np.subtract(list(a["merits"].values()), list(b["merits"].values())) for a, b in pairs]
    better = [a["content"] > b["content"] for a, b in pairs]
    model = LogisticRegression(fit_intercept=False).fit(differences, better)
    print(
        dict(zip(drafts[0]["merits"], model.coef_[0].round(2).tolist(), strict=True)), model.score(differences, better)
    )


if __name__ == "__main__":
    app()
