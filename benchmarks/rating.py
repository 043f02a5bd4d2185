"""Blind rating: python -m benchmarks.rating COMMAND

Every command but `score` writes sheets to build/rating. A rater follows RATING.md and writes NAME.rated beside
each NAME.sheet; `score` then reads them back.
"""

import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import typer

from benchmarks import cases
from benchmarks.peer import TRIED, Peer
from kindword import Responder
from kindword.evaluation.metrics import phrases_in, share
from kindword.quotes.index import QuoteIndex
from kindword.quotes.methods import Method
from kindword.quotes.search import QuoteSearch
from recipes import BUILD, written

FOLDER = BUILD / "rating"
app = typer.Typer()


def write_sheet(name: str, rows: list[tuple[object, ...]]) -> None:
    """A row is its key, which the rater never sees, and then its fields."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    random.Random(0).shuffle(rows)
    lines = (" | ".join([str(at), *(" ".join(x.split()) for x in row[1:])]) for at, row in enumerate(rows))
    (FOLDER / f"{name}.sheet").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (FOLDER / f"{name}.key").write_text(json.dumps([row[0] for row in rows]))


def write_pairs(name: str, texts: list[str], ours: list[str], theirs: list[str]) -> None:
    sides = random.Random(1).choices("AB", k=len(texts))
    rows = zip(sides, texts, ours, theirs, strict=True)
    write_sheet(name, [(side, text, *((a, b) if side == "A" else (b, a))) for side, text, a, b in rows])


def answered(responder: Responder, name: str = "messages") -> list[tuple[str, str]]:
    """The test messages that draw no referral."""
    return [(kind, text) for kind, text in cases.messages(name) if not responder.assess(text).help]


def commonest(groups: list[set[str]]) -> str:
    ((phrase, count),) = Counter(phrase for group in groups for phrase in group).most_common(1)
    return f"{count / len(groups):.1%} ({phrase!r})"


@app.command()
def replies() -> None:
    responder = Responder()
    texts = [text for _, text in answered(responder)]
    auto = responder.reply_many(texts, seed=0)
    ours = [reply.text for reply in auto]
    write_pairs("pairs-peer", texts, ours, Peer().replies(texts, [None] * len(texts)))
    print(f"{len(texts)} answered. Fallbacks:", share([reply.fallback for reply in auto]))
    print("Commonest reply:", commonest([{text} for text in ours]))
    print("Commonest opening:", commonest([set(phrases_in(text)[:1]) for text in ours]))


@app.command()
def forced() -> None:
    responder = Responder()
    texts = [text for _, text in answered(responder, "forced")]
    emotions = cases.random_emotions(len(texts))
    answers = responder.reply_many([{"text": t, "emotion": e} for t, e in zip(texts, emotions, strict=True)], seed=0)
    write_sheet("forced", list(zip(emotions, texts, (reply.text for reply in answers), strict=True)))
    print(f"{len(texts)} answered. Fallbacks:", share([reply.fallback for reply in answers]))
    for emotion in sorted(set(emotions)):
        own = [set(phrases_in(reply.text)) for reply in answers if reply.emotion == emotion]
        print(f"Commonest phrase in {emotion}:", commonest(own))


@app.command()
def rivals(ours: Path, theirs: Path) -> None:
    """Two model folders."""
    texts = [text for _, text in answered(Responder())]
    replies = ([one.text for one in Responder(model=model).reply_many(texts, seed=0)] for model in (ours, theirs))
    write_pairs("pairs-rivals", texts, *replies)


@app.command()
def peers(count: int = 100) -> None:
    """The peer's prompts, on validation messages."""
    texts = random.Random(0).sample(
        [line.turns[0] for line in written.reply_lines("valid_voice") if len(line.turns) == 1], count
    )
    peer = Peer()
    replies = [peer.replies(texts, [None] * count, prompting) for prompting in TRIED]
    write_sheet(
        "drafts-peers", [(at, *pair) for at, own in enumerate(replies) for pair in zip(texts, own, strict=True)]
    )


@app.command()
def quotes() -> None:
    responder = Responder()
    jobs = [(kind, text, responder.job(responder.message(text))) for kind, text in answered(responder)]
    offers = [(kind, text, responder.voice.choose_quote(job.verdict).quote) for kind, text, job in jobs]
    write_sheet("quotes", [("picker", text, quote.text) for _, text, quote in offers if quote])
    for name, kinds in {"where one could fit": ("pain", "glad", "long"), "for plain talk": ("plain",)}.items():
        chosen = [bool(quote) for kind, _, quote in offers if kind in kinds]
        print(f"Offered {name}: {share(chosen)} of {len(chosen)}")


@app.command()
def methods(index: Path = BUILD / "quotes-500k", count: int = 30) -> None:
    search = QuoteSearch(QuoteIndex(index))
    texts = [text for kind, text in cases.messages() if kind in ("pain", "glad")][:count]
    found = ((method, text, search.search(text, method, 1)) for method in Method for text in texts)
    write_sheet("quotes-methods", [(method, text, matches[0].text) for method, text, matches in found if matches])


@app.command()
def score() -> None:
    for file in sorted(FOLDER.glob("*.rated")):
        key = json.loads(file.with_suffix(".key").read_text())
        rows = [(key[int(at)], *rest) for _, (at, *rest) in written.fields([file])]
        print(f"{file.stem}: {len(rows)} of {len(key)} rated")
        if file.stem.startswith("pairs"):
            print("  ours preferred, less ties:", share([side == best for side, best, *_ in rows if best != "tie"]))
            for name, is_ours in (("ours", True), ("theirs", False)):
                summarise(name, [rest[(side == "A") != is_ours :: 2] for side, _, *rest in rows])
        elif file.stem == "forced":
            print("  intended emotion picked:", share([meant == picked for meant, picked, *_ in rows]))
            summarise("forced", [row[2:] for row in rows])
        elif file.stem.startswith("drafts"):
            for system in sorted({system for system, *_ in rows}):
                summarise(system, [rest for own, *rest in rows if own == system])
        else:
            verdicts = defaultdict(list)
            for system, verdict in rows:
                verdicts[system].append(verdict)
            for system, given in sorted(verdicts.items()):
                shares = (share([one == name for one in given]) for name in ("helps", "hurts"))
                print("  | {} | {} | {} | {} |".format(system, len(given), *shares))


def summarise(name: str, ratings: list) -> None:
    hurtful, invented = (share([flag in flags for _, flags in ratings]) for flag in "hi")
    print(
        f"  {name}: content {mean(int(content) for content, _ in ratings):.2f}, hurtful {hurtful}, invented {invented}"
    )


if __name__ == "__main__":
    app()
