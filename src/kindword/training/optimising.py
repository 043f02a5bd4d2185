"""The optimisation loop that the reader and every generator share."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.optim import Optimizer

from kindword.errors import KindwordError
from kindword.training.checkpoint import Checkpoint, Curves, parameters_of
from kindword.training.devices import average_across_processes, keep_freed_memory, own_share, rank, release_freed_memory

log = logging.getLogger(__name__)
Item = TypeVar("Item")

REPORTS = 20
STEPS_BEFORE_AN_ESTIMATE = 5
STEPS_BETWEEN_RELEASES = 200
NOAM_WARM_UP = 6 / 80
HIGHEST_NOAM_PEAK = 5e-3


def rise_and_fall(step: int, steps: int) -> float:
    warm_up = max(1, steps // 20)
    return min(step / warm_up, (steps - step + 1) / max(1, steps - warm_up))


def noam(step: int, steps: int) -> float:
    """The paper's schedule, with its 6,000 warm-up steps in 80,000 scaled to the run."""
    warm_up = max(1, steps * NOAM_WARM_UP)
    return float(min(step / warm_up, (warm_up / step) ** 0.5))


def noam_peak(width: int, steps: int) -> float:
    """7.45e-4 for the paper's run. A shorter warm-up peaks higher, without which a short run learns far less."""
    return min(HIGHEST_NOAM_PEAK, 1 / math.sqrt(width * steps * NOAM_WARM_UP))


@dataclass(frozen=True)
class Regime:
    curve: Callable[[int, int], float] = rise_and_fall  # the share of the peak rate, at a step counted from 1
    clip: float = 1.0
    seed: int = 0
    checkpoint: Checkpoint | None = None
    validation_loss: Callable[[], float] | None = None


def optimise(
    optimisers: Sequence[Optimizer],
    batches: Sequence[Sequence[Item]],
    loss_of: Callable[[list[Item], float], Tensor],
    regime: Regime,
) -> Curves:
    """`loss_of` gets this process's part of a batch, and the share of the run that is done."""
    keep_freed_memory()
    peaks = [group["lr"] for group in _groups(optimisers)]
    curves = regime.checkpoint.restore(optimisers) if regime.checkpoint else []
    parameters = [one for one in parameters_of(optimisers) if one.requires_grad]
    # Kept from step to step, so that a lookup's sparse gradient can be added in place.
    gradients = [torch.zeros_like(one) for one in parameters]
    for parameter, gradient in zip(parameters, gradients, strict=True):
        parameter.grad = gradient
    steps, resumed_at, between_reports = len(batches), len(curves), max(1, len(batches) // REPORTS)
    started = saved = time.monotonic()
    for step in range(resumed_at + 1, steps + 1):
        # Dropout is seeded by the step, so that a resumed run draws what an unbroken one would.
        torch.manual_seed(hash((regime.seed, step, rank())))
        for group, peak in zip(_groups(optimisers), peaks, strict=True):
            group["lr"] = peak * regime.curve(step, steps)
        loss = loss_of(own_share(batches[step - 1]), step / steps)
        torch.autograd.backward(loss)
        loss = loss.detach().float()
        average_across_processes([loss, *gradients])
        if not torch.nn.utils.clip_grad_norm_(parameters, regime.clip).isfinite():
            raise KindwordError(f"Training diverged at step {step}: try a lower rate or another seed.")
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad(set_to_none=False)
        if step % STEPS_BETWEEN_RELEASES == 0:
            release_freed_memory()

        reporting = (steps - step) % between_reports == 0
        curves.append((loss.item(), regime.validation_loss() if reporting and regime.validation_loss else math.nan))
        now = time.monotonic()
        if reporting or step == resumed_at + STEPS_BEFORE_AN_ESTIMATE:
            left = (now - started) / (step - resumed_at) * (steps - step) / 60
            recent = fmean(one for one, _ in curves[-between_reports:])
            log.info("Step %d of %d, loss %.3f, %.1f min left", step, steps, recent, left)
        if regime.checkpoint and rank() == 0 and regime.checkpoint.is_due(saved):
            regime.checkpoint.save(optimisers, curves)
            saved = time.monotonic()
    for optimiser in optimisers:
        optimiser.zero_grad()
    return curves


def _groups(optimisers: Sequence[Optimizer]) -> list[dict[str, Any]]:
    return [group for optimiser in optimisers for group in optimiser.param_groups]
