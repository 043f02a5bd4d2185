"""Train the generator's adapter: python -m recipes.adapter [--out DIR] (see --help)"""

import logging
import random
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import typer

from kindword.assets import GENERATOR
from kindword.concepts.extraction import content_lemmas
from kindword.concepts.latent import ConceptSpace
from kindword.inference.hub import SMOLLM2_135M, SMOLLM2_360M
from kindword.reading.reader import Reader
from kindword.reading.windows import sentences
from kindword.safety.screen import objection
from kindword.training.adapter import AdapterSettings, AdapterTrainer, Stage
from kindword.training.checkpoint import Checkpoint
from kindword.training.dls import UNSMOOTHED, Smoothing
from kindword.training.knowledge import Knowledge
from kindword.training.packing import Answer, Exchange
from recipes import BUILD, public, start_logging, written
from recipes.concepts import SPACE

CROWD_PER_EMOTION = 100
ROUNDS = ("practice", "rehearsal", "polish")
# The variety stage goes over this many rated messages again, or the model would forget how to judge a draft.
RATED_AGAIN = 300
_TIDY = re.compile(r"[A-Z][\w ,.!?']{40,140}[.!?]")
# "I'm sorry", "I hope" and "I bet" are the only things that a listener may say of themselves.
_OF_THEMSELVES = re.compile(
    r"\b(?:i(?! hope| bet|(?:'m| am) (?:so )?(?:sorry|glad|happy))|me|my|mine|we|lol|haha)\b", re.I
)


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
            by_emotion[scores.mood].append(Exchange(turns, (Answer(scores.mood, reply),)))
    return [exchange for group in by_emotion.values() for exchange in group[:CROWD_PER_EMOTION]]


def exchanges(lines: list[written.ReplyLine]) -> list[Exchange]:
    return [Exchange(line.turns, tuple(Answer(*reply) for reply in line.replies)) for line in lines]


def first_sentences(lines: list[written.ReplyLine]) -> list[Exchange]:
    return [
        Exchange(line.turns, tuple(Answer(felt, sentences(text)[0], finished=False) for felt, text in line.replies))
        for line in lines
    ]


def with_rated_drafts(name: str) -> list[Exchange]:
    lines, drafts = written.reply_lines("train", lambda file: name in file), written.rated_drafts(name)
    return [
        Exchange(one.turns, (*one.replies, *(Answer(*draft) for draft in drafts.get(one.turns[-1], ()))))
        for one in exchanges(lines)
    ]


def main(
    out: Path = GENERATOR,
    small: bool = typer.Option(False, help="Use the 135M backbone."),
    stages: int = typer.Option(6, help="Stop after this many."),
    ablate: list[str] = typer.Option([], help="Train instead into build/without-PARTS: eaga, dls or eaga-dls."),
) -> None:
    """Six stages, of which only the last has concepts. docs/training.md says what each is for."""
    start_logging()
    wide = first_sentences(written.reply_lines("train", lambda name: not name.startswith("voice_"))) + crowd()
    later = tuple(f"voice_{name}" for name in (*ROUNDS, "variety"))
    voice = exchanges(
        written.reply_lines("train", lambda name: name.startswith("voice_") and not name.startswith(later))
    )
    variety = exchanges(written.reply_lines("train", lambda name: name.startswith("voice_variety")))
    practice, rehearsal, polish = map(with_rated_drafts, ROUNDS)
    settings = AdapterSettings(SMOLLM2_135M if small else SMOLLM2_360M, learns_auto=True)
    trainer = AdapterTrainer(
        wide + voice + practice + rehearsal + variety + polish, Knowledge(ConceptSpace.load(SPACE)), settings
    )

    plain = Stage(eaga=False, smoothing=UNSMOOTHED)
    early = [
        ("hearing", wide, plain),
        ("voice", voice, plain),
        ("practice", practice, replace(plain, rate=1e-3)),
        ("rehearsal", rehearsal, replace(plain, rate=7e-4)),
        ("variety", variety + random.Random(0).sample(practice + rehearsal, RATED_AGAIN), replace(plain, rate=6e-4)),
    ]
    for name, text, stage in early[:stages]:
        progress = BUILD / f"{name}-{settings.base.commit[:8]}.safetensors"
        if not progress.exists():
            checkpoint = Checkpoint(progress.with_suffix(".checkpoint"))
            trainer.train(trainer.batches(text), stage, checkpoint)
            trainer.save_progress(progress)
            checkpoint.file.unlink(missing_ok=True)
        trainer.load_progress(progress)
    if stages <= len(early):
        finish(trainer, out)
        return

    last = trainer.batches(polish)
    for folder, without in [(BUILD / f"without-{parts}", parts) for parts in ablate] or [(out, "")]:
        trainer.load_progress(progress)
        trainer.train(last, Stage(5e-4, "eaga" not in without, UNSMOOTHED if "dls" in without else Smoothing()))
        finish(trainer, folder)


def finish(trainer: AdapterTrainer, folder: Path) -> None:
    trainer.export(folder)
    loss = -trainer.log_probs(exchanges(written.reply_lines("valid_voice"))).mean()
    logging.info("%s: validation perplexity %.2f", folder, loss.exp())


if __name__ == "__main__":
    typer.run(main)
