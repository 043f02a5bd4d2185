"""`kindword eval`: measuring a trained model on a test corpus."""

import random
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kindword.corpus import Pair
from kindword.errors import InputError
from kindword.evaluation.judges import labelled
from kindword.evaluation.report import Report, Yardsticks
from kindword.labels import EMOTIONS
from kindword.settings import Sampling
from kindword.training.run import unseen
from kindword.training.systems import System

# The paper's decoding: a plain sample from the top 10, reweighted by CATD.
AS_IN_THE_PAPER = Sampling(gamma=1, top_k=10, temperature=1, floor=0)


def pairs_to_test(pairs: Sequence[Pair], folder: Path | None, limit: int | None, seed: int) -> tuple[list[Pair], int]:
    """A seeded sample of those that the run did not train on, labelled; and how many it did train on."""
    fresh = unseen(pairs, folder) if folder else list(pairs)
    if not fresh:
        raise InputError(f"All {len(pairs)} test pairs also occur in the training corpus, so none is left to test on.")
    return labelled(random.Random(seed).sample(fresh, min(len(fresh), limit or len(fresh)))), len(pairs) - len(fresh)


def with_random_emotions(pairs: Sequence[Pair], seed: int) -> list[Pair]:
    targets = random.Random(seed).choices(EMOTIONS, k=len(pairs))
    return [replace(pair, emotion=target) for pair, target in zip(pairs, targets, strict=True)]


def measure(
    system: System, pairs: Sequence[Pair], yardsticks: Yardsticks, gamma: float, seed: int
) -> tuple[Report, list[Pair]]:
    """The report, and the replies that it is about."""
    started = time.perf_counter()
    replies = system.replies(with_random_emotions(pairs, seed), replace(AS_IN_THE_PAPER, gamma=gamma), seed)
    milliseconds = 1000 * (time.perf_counter() - started) / len(pairs)
    report = yardsticks.report(replies, system.model.takes_an_emotion)
    report.add_perplexity(system.log_probs(pairs), "word" if system.in_words else "subword")
    yardsticks.add_coverage(report, pairs)
    report.values["inference_ms"] = milliseconds
    if system.run and system.run.outcome:
        report.values["size"] = system.run.outcome.size
    else:
        report.left_out["size"] = "the folder holds no training record"
    return report, replies
