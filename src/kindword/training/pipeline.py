"""`kindword train`: from a corpus to a run's folder, through every stage."""

import logging
import math
import random
import shutil
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from filelock import FileLock, Timeout

from kindword.corpus import Pair
from kindword.errors import InputError
from kindword.files import replacing, write_whole
from kindword.generation.model_folder import RUN, TOKENIZER
from kindword.labels import EMOTIONS
from kindword.run_settings import Training
from kindword.tables import csv_text
from kindword.training.checkpoint import Checkpoint, Curves
from kindword.training.devices import first_process_first, process_count, rank, wait_for_the_others
from kindword.training.knowledge import Knowledge
from kindword.training.paper.trainer import PaperTrainer
from kindword.training.paper.vocabulary import commonest_words, write_tokenizer
from kindword.training.run import CHECKPOINT, CURVES, Outcome, Run, save_seen
from kindword.training.stages import Stages

log = logging.getLogger(__name__)

STAGES = "stages"
LOCK = "training.lock"
PAPER_STEPS = 80_000
PAPER_EPOCHS = 8
LEAST_STEPS = 300
# One pair in 50 is held out for the validation curve, up to this many.
MOST_VALIDATION_PAIRS = {False: 500, True: 40}


def train(stages: Stages, settings: Training, out: Path, resume: bool = False) -> Run:
    stages.check(settings)
    run = Run(settings, stages.digests, asdict(stages.sources), process_count())
    if (earlier := _earlier_run(run, out, resume)) and earlier.outcome:
        log.info("%s is already finished.", out)
        return earlier
    with _claimed(run, out):
        with first_process_first():
            pairs, knowledge = stages.pairs, stages.knowledge(settings)
        shuffled = random.Random(0).sample(pairs, len(pairs))
        held_out = min(len(pairs) // 50, MOST_VALIDATION_PAIRS[settings.pretrained])
        valid, training = shuffled[:held_out], shuffled[held_out:]
        started, checkpoint = time.monotonic(), Checkpoint(out / CHECKPOINT)
        if settings.pretrained:
            from kindword.training.adapting import adapt  # transformers is slow to import

            curves, size = adapt(training, valid, knowledge, settings, out, checkpoint)
        else:
            curves, size = _train_from_scratch(stages, training, valid, knowledge, settings, out, checkpoint)
        minutes = round((time.monotonic() - started) / 60, 2)
        counts = Counter(pair.emotion for pair in pairs)
        outcome = Outcome(len(curves), minutes, size, {one: counts[one] for one in EMOTIONS}, _sizes(knowledge))
        run = replace(run, outcome=outcome)
        if rank() == 0:
            rows = [(step, *("" if math.isnan(x) else round(x, 4) for x in row)) for step, row in enumerate(curves, 1)]
            write_whole(out / CURVES, csv_text([("step", "training_loss", "validation_loss"), *rows]))
            save_seen(pairs, out)
            run.save(out)
            checkpoint.file.unlink(missing_ok=True)
            shutil.rmtree(out / STAGES, ignore_errors=True)
    return run


def _earlier_run(run: Run, out: Path, resume: bool) -> Run | None:
    if not (out / RUN).exists():
        if out.is_file() or any(file.name not in (f"{RUN}.partial", LOCK) for file in out.glob("*")):
            raise InputError(f"{out} already holds something else: choose a new or empty folder for --out.")
        return None
    if not resume:
        raise InputError(f"{out} already holds a run: go on with --resume, or choose another folder.")
    earlier = Run.load(out)
    if changed := run.differences(earlier):
        raise InputError(f"{out} was started with a different {', '.join(changed)}: match it, or use another folder.")
    return earlier


@contextmanager
def _claimed(run: Run, out: Path) -> Iterator[None]:
    wait_for_the_others()  # no process may write until all have seen the folder as it was
    if rank() > 0:
        yield
        return
    try:
        out.mkdir(parents=True, exist_ok=True)
        lock = FileLock(out / LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"{out} is being trained by another process.") from None
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}.") from error
    with lock:
        run.save(out)
        yield


def _train_from_scratch(
    stages: Stages,
    pairs: Sequence[Pair],
    valid: Sequence[Pair],
    knowledge: Knowledge,
    settings: Training,
    out: Path,
    checkpoint: Checkpoint,
) -> tuple[Curves, int]:
    with first_process_first():
        if rank() == 0:
            with replacing(out / TOKENIZER) as draft:
                texts = (text for pair in pairs for text in (pair.message, pair.response))
                write_tokenizer(commonest_words(texts, settings.words), draft)
    trainer = PaperTrainer(out, knowledge, settings)
    trainer.network.start_from(stages.glove, trainer.words)
    steps = settings.steps or min(PAPER_STEPS, max(LEAST_STEPS, PAPER_EPOCHS * len(pairs) // settings.batch))
    log.info("Training on %d pairs with %d words, on %s", len(pairs), len(trainer.words), trainer.device)
    curves = trainer.train(pairs, steps, valid, checkpoint)
    if rank() == 0:
        (knowledge if settings.walks_the_graph else replace(knowledge, conceptnet=(), emotional=())).save(out)
        trainer.save()
    return curves, trainer.size


def _sizes(knowledge: Knowledge) -> dict[str, int]:
    relations = len(knowledge.space.relations) - len(EMOTIONS)
    sizes = {"triplets": len(knowledge.conceptnet), "emotional_triplets": len(knowledge.emotional)}
    return {"entities": len(knowledge.space.entities), "relations": relations, **sizes}
