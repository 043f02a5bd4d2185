"""A run on the pretrained backbone: CARE, or the control-code baseline."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kindword.corpus import Pair
from kindword.inference.hub import backbone_named
from kindword.labels import Emotion
from kindword.run_settings import Ablation, Model, Training
from kindword.training.adapter import AdapterSettings, AdapterTrainer, Stage
from kindword.training.checkpoint import Checkpoint, Curves
from kindword.training.devices import rank
from kindword.training.dls import UNSMOOTHED, smoothing_for
from kindword.training.knowledge import Knowledge
from kindword.training.packing import Answer, Exchange
from kindword.training.systems import CONTROLLED, with_control_code

log = logging.getLogger(__name__)

LEAST_STEPS = 30
# Fewer than this many pairs fit in a batch, so a short run need not prepare any more for each step.
MOST_PAIRS_IN_A_STEP = 60


def adapt(
    pairs: Sequence[Pair],
    valid: Sequence[Pair],
    knowledge: Knowledge,
    settings: Training,
    out: Path,
    checkpoint: Checkpoint,
) -> tuple[Curves, int]:
    """The curves, and the number of parameters."""
    stage = Stage(settings.rate or Stage.rate, Ablation.EAGA not in settings.without, smoothing_for(settings))
    if settings.model == Model.CTRL:
        pairs, valid = (list(map(with_control_code, some)) for some in (pairs, valid))
        stage, out = replace(stage, eaga=False, smoothing=UNSMOOTHED), out / CONTROLLED
    exchanges, held_out = (
        [Exchange(pair.turns, (Answer(pair.emotion or Emotion.NEUTRAL, pair.response),)) for pair in some]
        for some in (pairs, valid)
    )
    catd = settings.model == Model.CARE and Ablation.CATD not in settings.without
    adapter = AdapterSettings(backbone_named(settings.base), concepts=settings.concepts, catd=catd, seed=settings.seed)
    trainer = AdapterTrainer(exchanges, knowledge, adapter)
    batches = trainer.batches(exchanges[: settings.steps and settings.steps * MOST_PAIRS_IN_A_STEP], settings.steps)
    if not settings.steps and len(batches) < LEAST_STEPS:
        batches = trainer.batches(exchanges, LEAST_STEPS)
    log.info("Training on %d pairs, on %s", len(pairs), trainer.device)
    curves = trainer.train(batches, stage, checkpoint, held_out)
    if rank() == 0:
        trainer.export(out)
    return curves, sum(one.numel() for part in (trainer.model, trainer.conditioner) for one in part.parameters())
