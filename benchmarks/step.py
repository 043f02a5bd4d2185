"""One training step at the paper's size, beside plain PyTorch with a dense DLS target: python -m benchmarks.step"""

import copy
from collections.abc import Callable
from statistics import median

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, linear

from benchmarks.timing import seconds
from kindword.generation.words import SPECIALS
from kindword.training.devices import best_device, mixed_precision
from kindword.training.dls import Smoothing
from kindword.training.paper.examples import Batch, Example
from kindword.training.paper.transformer import Care

WORDS, PAIRS, TOKENS, CONCEPTS = 30_000 + len(SPECIALS), 64, 16, 40
PROGRESS = 0.5
STEPS = 8


def plain_loss(network: Care, batch: Batch, progress: float) -> Tensor:
    logits = linear(network.states(batch), network.target.weight, network.bias)
    concepts = network.concept_tokens[batch.words][batch.rows]
    everywhere, words, extra = network.smoothing.target(batch.gold, concepts, WORDS, progress)
    return cross_entropy(logits, everywhere[:, None].repeat(1, WORDS).scatter_add_(1, words, extra))


def measure(network: Care, batch: Batch, loss_of: Callable[..., Tensor], mixed: bool) -> tuple[float, float]:
    """The median step's seconds, and the last step's loss."""
    network, losses = copy.deepcopy(network), []
    adam = torch.optim.Adam(network.parameters(), 1e-4, fused=True)

    def step() -> None:
        with mixed_precision(batch.gold.device) if mixed else torch.enable_grad():
            loss = loss_of(network, batch, PROGRESS)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        adam.step()
        adam.zero_grad()
        losses.append(loss.item())

    torch.manual_seed(0)
    return median(seconds(step) for _ in range(STEPS)), losses[-1]


def main() -> None:
    rng, device = np.random.default_rng(0), best_device()

    def example() -> Example:
        message, reply = rng.integers(len(SPECIALS), WORDS, (2, TOKENS)).tolist()
        return Example(message, reply, 1, rng.choice(WORDS, CONCEPTS, replace=False), rng.random(CONCEPTS))

    batch = Batch([example() for _ in range(PAIRS)], device)
    network = Care(torch.arange(WORDS), torch.rand(WORDS), Smoothing()).to(device)
    print("| Precision | Plain PyTorch | kindword | Faster by | Last losses |\n| --- | --- | --- | --- | --- |")
    for name, mixed in (("float32", False), ("mixed, the default", True)):
        (theirs, their_loss), (ours, loss) = (measure(network, batch, one, mixed) for one in (plain_loss, Care.loss))
        print(f"| {name} | {theirs:.3f} s | {ours:.3f} s | {theirs / ours:.2f}x | {their_loss:.4f}, {loss:.4f} |")


if __name__ == "__main__":
    main()
