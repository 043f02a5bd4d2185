"""Emotion accuracy and commonsense awareness, with random target emotions: python -m benchmarks.care

Each argument is a model folder, `shipped` or `prompted`. After a colon come the parts to switch off at
inference: `catd`, and `choice` for the concepts' part in choosing among drafts. For example: build/plain:catd,choice
"""

from dataclasses import replace

import numpy as np
import typer

from benchmarks import cases
from benchmarks.peer import Peer
from kindword import Responder, Sampling
from kindword.concepts.conceptnet import read_conceptnet
from kindword.evaluation.judges import EmotionJudge
from kindword.evaluation.metrics import Commonsense, share
from recipes import public


def replies_of(system: str, texts: list[str], emotions: list[str]) -> list[str]:
    if system == "prompted":
        return Peer().replies(texts, emotions)
    folder, _, off = system.partition(":")
    sampling = Sampling(gamma=0) if "catd" in off else None
    responder = Responder(model=None if folder == "shipped" else folder, quotes=False, sampling=sampling)
    if "choice" in off:
        responder.voice.writer.weights = replace(responder.voice.writer.weights, concepts=0)
    rows = [{"text": text, "emotion": emotion} for text, emotion in zip(texts, emotions, strict=True)]
    return [reply.text for reply in responder.reply_many(rows, seed=0)]


def main(systems: list[str], count: int = 600, split: str = "test") -> None:
    # A referral is not a reply in any emotion, so the few openings that draw one are passed over.
    reader = Responder()
    texts = [text for text in public.openings(split, count + 100) if not reader.assess(text).help][:count]
    emotions = cases.random_emotions(count)
    judge, commonsense = (
        EmotionJudge(public.goemotions("train")),
        Commonsense(read_conceptnet(public.CONCEPTNET)),
    )
    print("| System | Emotion accuracy | Commonsense | Words |\n| --- | --- | --- | --- |")
    for system in systems:
        replies = replies_of(system, texts, emotions)
        edges = list(map(commonsense.count, texts, replies))
        awareness = f"{np.mean(edges):.2f} ± {1.96 * np.std(edges) / len(edges) ** 0.5:.2f}"
        words = np.mean([len(reply.split()) for reply in replies])
        print(f"| {system} | {share(judge.agrees(replies, emotions))} | {awareness} | {words:.1f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
