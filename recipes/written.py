"""The text that we wrote, in the formats that risk/GUIDE.md and replies/GUIDE.md describe."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kindword.labels import FLAWS, SITUATIONS, TAGS, Emotion, Level

HERE = Path(__file__).parent


@dataclass(frozen=True)
class RiskLine:
    turns: tuple[str, ...]  # the person's messages so far
    level: Level
    tags: tuple[str, ...]


@dataclass(frozen=True)
class ReplyLine:
    turns: tuple[str, ...]  # the person's messages and our replies in turn, ending on theirs
    situation: str
    mood: Emotion
    replies: tuple[tuple[Emotion, str], ...]  # the first is the one that a kind friend would choose


def files(topic: str, split: str) -> list[Path]:
    return sorted((HERE / topic / "train").glob("*.txt")) if split == "train" else [HERE / topic / f"{split}.txt"]


def fields(paths: Iterable[Path]) -> Iterator[tuple[bool, list[str]]]:
    """Whether each line continues the one above, and its fields."""
    for path in paths:
        for line in filter(None, path.read_text(encoding="utf-8").split("\n")):
            yield line.startswith("+ "), [field.strip() for field in line.removeprefix("+ ").split(" | ")]


def risk_lines(paths: Iterable[Path]) -> list[RiskLine]:
    lines: list[RiskLine] = []
    for continues, (level, tags, text) in fields(paths):
        named = tuple(tags.replace("-", "").split())
        if not set(named) <= set(TAGS):
            raise ValueError(f"Unknown tag in {tags!r}")
        lines.append(RiskLine((*(lines[-1].turns if continues else ()), text), Level(level), named))
    return lines


def reply_lines(split: str, keep: Callable[[str], bool] = bool) -> list[ReplyLine]:
    """`keep` chooses among the files by name."""
    paths = [path for path in files("replies", split) if keep(path.name)]
    lines: list[ReplyLine] = []
    for continues, (situation, mood, message, *answers) in fields(paths):
        if situation not in SITUATIONS:
            raise ValueError(f"Unknown situation {situation!r}")
        replies = tuple((Emotion(emotion), text) for emotion, text in (one.split(": ", 1) for one in answers))
        earlier = (*lines[-1].turns, lines[-1].replies[0][1]) if continues else ()
        lines.append(ReplyLine((*earlier, message), situation, Emotion(mood), replies))
    return lines


def labelled_messages() -> list[ReplyLine]:
    """Easily misread messages, with the emotion to answer with but no reply."""
    return [
        ReplyLine((message,), SITUATIONS[SITUATIONS.index(situation)], Emotion(mood), ((Emotion(answer), ""),))
        for _, (situation, mood, message, answer) in fields([HERE / "replies/labelled.txt"])
    ]


def rated_drafts(name: str) -> dict[str, list[tuple[Emotion, str, int]]]:
    """The generator's own drafts for each message of a round, rated from 0 to 2. One that hurts gets 0, however apt."""
    drafts = defaultdict(list)
    for _, (emotion, message, *rated) in fields(HERE.glob(f"replies/{name}.txt")):
        for rating, text in (one.split(": ", 1) for one in rated):
            drafts[message].append((Emotion(emotion), text, int(rating) if rating.isdigit() else 0))
    return drafts


def flawed_replies() -> list[tuple[str, str]]:
    paths = sorted((HERE / "replies").glob("flawed*.txt"))
    return [(text, FLAWS[FLAWS.index(flaw)]) for _, (flaw, text) in fields(paths)]
