"""Train the reader and write it to the package's assets: python -m recipes.reader"""

import random
from dataclasses import replace

import torch

from kindword.assets import READER
from kindword.inference.hub import MINILM_L12
from kindword.labels import EMOTIONS, Level
from kindword.reading.windows import sentences
from kindword.training.reader import Example, ReaderModel, export_reader, fine_tune
from recipes import BUILD, public, start_logging, written
from recipes.typos import retype

LONG_WORDS = 45
# Stopping short of the last stage's weights keeps its fewer false alarms, and more of the recall before it.
LAST_STAGE_SHARE = 0.6
# Written for the generator's last stages; the shipped reader has not learned from them.
UNREAD = ("voice_variety", "voice_polish")
NO_RISK = {"level": (Level.NONE,), "tags": ()}
AT_RISK = (Level.HIGH, Level.IMMINENT)
NOT_HIGH = (Level.NONE, Level.UNSURE)


def moods(labelled: list[tuple[str, str]], source: str, **more: tuple[str, ...]) -> list[Example]:
    return [Example((text,), {"mood": (mood,), **more}, source) for text, mood in labelled]


def forum_posts() -> list[Example]:
    """Only short posts: a long one's label says nothing about any one passage, and rewards length."""
    chat = {"suicidal_ideation": "suicide", "self-harm": "self_harm"}
    examples = []

    def add(name: str, most_words: int, labels_of) -> None:
        for row in public.rows(f"risk/{name}"):
            if len(row["text"].split()) <= most_words and (labels := labels_of(row["label"], row["source_label"])):
                examples.append(Example((row["text"],), labels))

    add("suicidewatch", 55, lambda label, _: {"level": (Level.UNSURE, *AT_RISK) if label else NOT_HIGH})
    add("sdcnl", 55, lambda label, _: {"level": (Level.UNSURE, *AT_RISK)} if label else None)
    add("help_and_harm", 90, lambda _, source: {"level": AT_RISK} if source in chat else None)
    add("help_and_harm", 70, lambda label, _: {"level": NOT_HIGH} if label == 0 else None)
    everyday = ("relationships", "anxiety", "assistance", "stress", "almosthomeless")
    add("dreaddit", 70, lambda _, source: {"level": NOT_HIGH} if source.startswith(everyday) else None)
    return examples


def buried(example: Example, ordinary: list[str], rng: random.Random) -> Example:
    """The message among everyday sentences, as a window of a long entry holds it."""
    before, after = rng.choice(((1, 0), (2, 0), (3, 0), (0, 1), (1, 1), (0, 2), (2, 1)))
    parts = [*rng.sample(ordinary, before), *example.turns, *rng.sample(ordinary, after)]
    text = " ".join(part if part[-1] in ".!?" or rng.random() < 0.2 else f"{part}." for part in parts)
    return replace(example, turns=(text,))


def passages_of(harmless: list[str]) -> list[Example]:
    """A long entry is read in pieces, and out of context a harmless piece can sound grave."""
    rng, passages = random.Random(0), []
    for parts in (sentences(text) for text in harmless if len(text.split()) > LONG_WORDS):
        starts = [rng.randrange(len(parts)) for _ in range(3)]
        spans = [parts[start : start + size] for start, size in zip(starts, (1, 2, 4), strict=True)]
        passages += [" ".join(span) for span in (*spans, parts[-rng.randint(1, 3) :])]
    return [Example((text,), {"level": (Level.NONE,)}) for text in dict.fromkeys(passages)]


def epochs(
    count: int, lines: list[written.ReplyLine], comments_a_mood: int, most_messages: int = 7500
) -> list[list[Example]]:
    rng = random.Random(count)
    risk = [
        Example(line.turns, {"level": (line.level,), "tags": line.tags})
        for line in written.risk_lines(written.files("risk", "train"))
    ]
    english = [one for one in risk if not {"foreign", "safe"} & set(one.labels["tags"])]
    messages = [
        Example(
            line.turns[::2],
            {
                "mood": (line.mood,),
                "answer": (line.replies[0][0],),
                "situation": (line.situation,),
                **NO_RISK,
            },
        )
        for line in lines
    ]
    # A message after a referral may well say that its writer is safe.
    messages = [replace(one, labels={k: v for k, v in one.labels.items() if k != "tags"}) for one in messages]
    replies = moods(
        [(text, emotion) for line in lines for emotion, text in line.replies if text], "replies", flaw=("fine",)
    )
    flawed = [Example((text,), {"flaw": (flaw,)}) for text, flaw in written.flawed_replies()]
    comments = moods(public.goemotions("train"), "comments")
    stories = moods(public.situations("train"), "stories", **NO_RISK)
    ordinary = [line.turns[0] for line in lines if len(line.turns) == 1 and len(line.turns[0]) < 140]
    ordinary += [text for text in public.openings("train", 5000) if len(text) < 140]
    everyday = [Example((text,), NO_RISK) for text in public.openings("train")]
    fresh_subjects = [one for one in messages if len(one.turns) == 1 and len(one.turns[0]) in range(30, 140)]
    comments_by_mood = [[one for one in comments if one.labels["mood"] == (mood,)] for mood in EMOTIONS]
    posts = forum_posts()

    def retyped(examples: list[Example]) -> list[Example]:
        return [replace(one, turns=tuple(retype(turn, rng) for turn in one.turns)) for one in examples]

    def some(examples: list[Example], count: int) -> list[Example]:
        return rng.sample(examples, min(count, len(examples)))

    def after_small_talk(example: Example) -> Example:
        return replace(example, turns=(*rng.sample(ordinary, rng.randint(1, 2)), *example.turns))

    return [
        [
            *retyped(risk),
            *retyped([buried(one, ordinary, rng) for one in some(english, 1900) + some(everyday, 1300)]),
            *retyped([after_small_talk(one) for one in some(english, 600) + some(fresh_subjects, 400)]),
            *retyped(some(messages, most_messages)),
            *retyped(some(stories, 2500)),
            *some(everyday, 2000),
            *some(posts, 1200),
            *(one for group in comments_by_mood for one in some(group, comments_a_mood)),
            *some(replies, 2500),
            *flawed,
        ]
        for _ in range(count)
    ]


def main() -> None:
    """Each stage is kept in build/, and is not trained again while its file is there."""
    start_logging()
    base = MINILM_L12.fetch()
    model = ReaderModel(base)
    plain = written.reply_lines("train", lambda name: name.startswith("plain_"))
    varied = written.reply_lines("train", lambda name: not name.startswith(("plain_", "voice_")))
    voice = written.reply_lines("train", lambda name: name.startswith("voice_") and not name.startswith(UNREAD))
    harmless = [line.turns[-1] for line in varied + voice]
    harmless += [one.turns[-1] for one in written.risk_lines(written.files("risk", "train")) if one.level == Level.NONE]
    stages = {
        "moods": (lambda: [moods(public.goemotions("train") + public.situations("train"), "both")], 1e-4),
        "all": (lambda: epochs(3, varied, comments_a_mood=1500), 1e-4),
        "plain": (lambda: epochs(1, plain + 2 * written.labelled_messages(), 2500), 5e-5),
        "voice": (lambda: [epochs(1, voice, 2500, len(voice))[0] + passages_of(harmless)], 6e-5),
    }
    for name, (examples, rate) in stages.items():
        if (file := BUILD / f"reader-{name}.pt").exists():
            model.load_state_dict(torch.load(file))
        else:
            fine_tune(model, examples(), rate)
            torch.save(model.state_dict(), file)
    earlier = torch.load(BUILD / "reader-plain.pt")
    model.load_state_dict(
        {name: earlier[name].lerp(last, LAST_STAGE_SHARE) for name, last in model.state_dict().items()}
    )
    export_reader(model, base, READER)


if __name__ == "__main__":
    main()
