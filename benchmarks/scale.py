"""Concepts, PPMI and latent concepts at the paper's scale: python -m benchmarks.scale [PAIRS...]"""

import random
import resource
import time
from collections import Counter

import numpy as np
import typer

from kindword.assets import GENERATOR
from kindword.concepts.extraction import content_lemmas
from kindword.concepts.latent import CONCEPTS_FOR_A_REPLY, ConceptFinder, ConceptSpace
from kindword.corpus import Pair, read_corpus
from kindword.generation.model_folder import CONCEPTS
from kindword.labels import EMOTIONS
from kindword.run_settings import Fields
from kindword.training.eackg import emotional_triplets
from recipes import public


def recombined(count: int) -> list[Pair]:
    """Distinct pairs: each message with its own response, then with the next one along, and so on."""
    files = sorted((public.DATA / "dialogue").glob("*/*.jsonl.gz"))
    real = list({pair.message: pair for pair in read_corpus(files, Fields(), "")}.values())
    rng = random.Random(0)
    return [
        Pair(real[at % len(real)].message, real[(at + at // len(real)) % len(real)].response, rng.choice(EMOTIONS))
        for at in range(count)
    ]


def main(sizes: list[int] | None = typer.Argument(None)) -> None:
    sizes = sorted(sizes or [150_000, 1_500_000])
    space, everything = ConceptSpace.load(GENERATOR / CONCEPTS), recombined(sizes[-1])
    uses = Counter(word for pair in everything[:500_000] for word in content_lemmas(pair.response))
    words = [word for word, _ in uses.most_common(30_000) if word in space.index]
    print("| Pairs | Concepts and PPMI | Latent concepts | Peak memory |\n| --- | --- | --- | --- |")
    for size in sizes:
        pairs, started = random.Random(0).sample(everything, size), time.perf_counter()
        emotional_triplets(pairs, space.index)
        halfway, finder = time.perf_counter(), ConceptFinder(space, words)
        places, scores = (np.empty((size, CONCEPTS_FOR_A_REPLY), dtype) for dtype in (np.int32, np.float16))
        for at, pair in enumerate(pairs):
            found = finder.find(pair.message, pair.emotion)
            places[at], scores[at] = found.words, found.scores
        gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(f"| {size:,} | {halfway - started:.0f} s | {time.perf_counter() - halfway:.0f} s | {gigabytes:.1f} GB |")


if __name__ == "__main__":
    typer.run(main)
