"""Train the generator's adapter: python -m recipes.adapter [--out DIR] (see --help)"""

import logging
import random
import re
from collections import defaultdict
from pathlib import Path

import typer

from kindword.assets import GENERATOR
from kindword.concepts.extraction import content_lemmas
from kindword.concepts.latent import ConceptSpace
from kindword.inference.hub import SMOLLM2_135M, SMOLLM2_360M
from kindword.reading.reader import Reader
from kindword.safety.screen import objection
from kindword.training.adapter import AdapterSettings, AdapterTrainer, Stage
from kindword.training.packing import Exchange
from recipes import BUILD, public, start_logging, written
from recipes.concepts import SPACE

CROWD_PER_EMOTION = 100
_TIDY = re.compile(r"[A-Z][\w ,.!?']{40,140}[.!?]")
# "I'm sorry", "I hope" and "I bet" are the only things that a listener may say of themselves.
_OF_THEMSELVES = re.compile(
    r"\b(?:i(?! hope| bet|(?:'m| am) (?:so )?(?:sorry|glad|happy))|me|my|mine|we|lol|haha)\b", re.I
)


def ours(split: str, plain: bool | None = None) -> list[Exchange]:
    return [Exchange(line.turns, line.replies) for line in written.reply_lines(split, plain)]


def crowd() -> list[Exchange]:
    """Real first replies that invent no life, judge nobody and say something, balanced across emotions."""
    pairs = [
        (turns, reply)
        for turns, reply in public.listener_replies("train")
        if len(turns) == 1
        and _TIDY.fullmatch(reply)
        and not _OF_THEMSELVES.search(reply)
        and set(content_lemmas(turns[0])) & set(content_lemmas(reply))
    ]
    random.Random(0).shuffle(pairs)
    by_emotion = defaultdict(list)
    for (turns, reply), scores in zip(pairs, Reader().score([reply for _, reply in pairs]), strict=True):
        if scores.chance("mood", scores.mood) > 0.6 and not objection(reply, scores, turns[0], ()):
            by_emotion[scores.mood].append(Exchange(turns, ((scores.mood, reply),)))
    return [exchange for group in by_emotion.values() for exchange in group[:CROWD_PER_EMOTION]]


def main(
    out: Path = GENERATOR,
    small: bool = typer.Option(False, help="Use the 135M backbone."),
    ablate: list[str] = typer.Option([], help="Also train into build/without-PARTS: eaga, dls or eaga-dls."),
    share: float = typer.Option(1.0, help="The share of the second stage's text to use, for a shorter run."),
) -> None:
    """Two stages: wide-ranging text with no concepts, kept in build/, and then the plain style with them."""
    start_logging()
    varied, plain = ours("train", plain=False), ours("train", plain=True)
    first = varied + crowd()
    settings = AdapterSettings(SMOLLM2_135M if small else SMOLLM2_360M)
    trainer = AdapterTrainer(first + plain, ConceptSpace.load(SPACE), settings)
    logging.info("%d and %d exchanges, %d tokens", len(first), len(plain), len(trainer.vocabulary))

    progress = BUILD / f"first-stage-{settings.base.commit[:8]}.safetensors"
    if not progress.exists():
        trainer.train(trainer.batches(first), Stage(eaga=False, dls=False))
        trainer.save_progress(progress)
    second = trainer.batches(random.Random(0).sample(plain, round(share * len(plain))))
    for folder, without in [(out, ""), *((BUILD / f"without-{parts}", parts) for parts in ablate)]:
        trainer.load_progress(progress)
        trainer.train(second, Stage(rate=5e-4, eaga="eaga" not in without, dls="dls" not in without))
        trainer.export(folder)
        logging.info("%s: validation perplexity %.2f", folder, trainer.perplexity(ours("valid")))


if __name__ == "__main__":
    typer.run(main)
