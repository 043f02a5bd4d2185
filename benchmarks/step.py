"""One training step at the paper's size, beside plain PyTorch with a dense DLS target: python -m benchmarks.step"""

import copy
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, linear

from kindword.generation.words import SPECIALS
from kindword.training.devices import best_device, mixed_precision
from kindword.training.dls import Smoothing
from kindword.training.optimising import Regime, optimise
from kindword.training.paper.examples import Batch, Example
from kindword.training.paper.trainer import CLIP
from kindword.training.paper.transformer import Care

WORDS, PAIRS, TOKENS, CONCEPTS = 30_000 + len(SPECIALS), 64, 16, 40
RATE = 1e-4
STEPS = 20


def plain_loss(network: Care, batch: Batch, progress: float) -> Tensor:
    logits = linear(network.states(batch), network.target.weight, network.bias)
    concepts = network.concept_tokens[batch.words][batch.rows]
    everywhere, words, extra = network.smoothing.target(batch.gold, concepts, WORDS, progress)
    return cross_entropy(logits, everywhere[:, None].repeat(1, WORDS).scatter_add_(1, words, extra))


def plain_steps(network: Care, batch: Batch, precision: AbstractContextManager) -> float:
    network.source.sparse = network.target.sparse = False
    adam = torch.optim.Adam(network.parameters(), RATE, fused=True)
    for step in range(1, STEPS + 1):
        torch.manual_seed(hash((0, step, 0)))  # as our loop does, so that dropout and the losses match
        with precision:
            loss = plain_loss(network, batch, step / STEPS)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), CLIP)
        adam.step()
        adam.zero_grad()
    return loss.item()


def our_steps(network: Care, batch: Batch, precision: AbstractContextManager) -> float:
    def loss_of(batches: list[Batch], progress: float) -> Tensor:
        with precision:
            return network.loss(batches[0], progress)

    adam = torch.optim.Adam(network.parameters(), RATE, fused=True)
    return optimise([adam], [[batch]] * STEPS, loss_of, Regime(lambda *_: 1, CLIP))[-1][0]


def measure(steps: Callable[..., float], network: Care, *arguments: object) -> tuple[float, float]:
    """A step's mean seconds, and the last step's loss."""
    network = copy.deepcopy(network)
    started = time.perf_counter()
    loss = steps(network, *arguments)
    return (time.perf_counter() - started) / STEPS, loss


def main() -> None:
    rng, device = np.random.default_rng(0), best_device()

    def example() -> Example:
        message, reply = rng.integers(len(SPECIALS), WORDS, (2, TOKENS)).tolist()
        return Example(message, reply, 1, rng.choice(WORDS, CONCEPTS, replace=False), rng.random(CONCEPTS))

    batch = Batch([example() for _ in range(PAIRS)], device)
    network = Care(torch.arange(WORDS), torch.rand(WORDS), Smoothing()).to(device)
    precisions = {"float32": nullcontext(), "mixed, the default": mixed_precision(device)}
    # Our loop changes the allocator's settings for the whole process, so plain PyTorch goes both before and after.
    ways = [plain_steps, our_steps, plain_steps]
    results = [[measure(way, network, batch, precision) for precision in precisions.values()] for way in ways]
    print("| Precision | kindword | Plain PyTorch | Plain, with our allocator settings | Last losses |")
    print("| --- | --- | --- | --- | --- |")
    for name, (plain, their_loss), (ours, loss), (helped, _) in zip(precisions, *results, strict=True):
        theirs = (f"{took:.3f} s: {took / ours:.2f} times ours" for took in (plain, helped))
        print(f"| {name} | {ours:.3f} s | {' | '.join(theirs)} | {loss:.4f}, {their_loss:.4f} |")


if __name__ == "__main__":
    main()
