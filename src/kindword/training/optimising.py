"""The optimisation loop that the reader and the generator share."""

import logging
import random
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor

log = logging.getLogger(__name__)
Item = TypeVar("Item")
Batch = TypeVar("Batch")


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 is three times faster where the hardware has it, and far slower where it is emulated."""
    native = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) == torch.bfloat16)


def batches_by_length(
    items: Iterable[Item], length: Callable[[Item], int], tokens: int, rng: random.Random
) -> list[list[Item]]:
    """Shuffled batches of about `tokens` tokens each, of similar lengths so that little is padding."""
    batches: list[list[Item]] = [[]]
    for item in sorted(items, key=lambda item: (length(item), rng.random())):
        if batches[-1] and length(item) * (len(batches[-1]) + 1) > tokens:
            batches.append([])
        batches[-1].append(item)
    rng.shuffle(batches)
    return batches


def padded(rows: Sequence[Sequence[int]], fill: int) -> Tensor:
    width = max(len(row) for row in rows)
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows])


def optimise(groups: list[dict[str, Any]], batches: Sequence[Batch], loss_of: Callable[[Batch, float], Tensor]) -> None:
    """AdamW with a linear rise and fall. `loss_of` also gets the share of the run that is done."""
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    steps = len(batches)
    warm_up = max(1, steps // 20)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, (steps - step) / max(1, steps - warm_up))
    )
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    started, recent = time.monotonic(), []
    for step, batch in enumerate(batches, 1):
        loss = loss_of(batch, step / steps)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent.append(loss.item())
        if step % warm_up == 0:
            left = (time.monotonic() - started) / step * (steps - step) / 60
            log.info("step %d of %d, loss %.3f, %.1f min left", step, steps, sum(recent) / len(recent), left)
            recent.clear()
