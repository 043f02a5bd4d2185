"""TransE's triple classification, and the intensities' check: python -m benchmarks.concepts"""

import csv

import numpy as np

from kindword.assets import GENERATOR
from kindword.concepts.conceptnet import read_conceptnet
from kindword.concepts.latent import ConceptSpace
from kindword.evaluation.triples import triple_accuracy
from kindword.generation.model_folder import CONCEPTS
from kindword.training.intensity import intensity
from recipes import public


def main() -> None:
    space = ConceptSpace.load(GENERATOR / CONCEPTS)
    triples = read_conceptnet(public.CONCEPTNET)
    print(f"Triple classification, negatives from the relation's slot: {triple_accuracy(space, triples):.3f}")
    print(f"With negatives from all entities: {triple_accuracy(space, triples, by_slot=False):.3f}")

    with (public.DATA / "knowledge/warriner-vad.csv").open(encoding="utf-8") as file:
        rated = [row for row in csv.DictReader(file) if row["Word"] in space.index]
    valence, arousal = ((np.array([float(row[key]) for row in rated]) - 1) / 8 for key in ("V.Mean.Sum", "A.Mean.Sum"))
    ours = space.intensities[[space.index[row["Word"]] for row in rated]]
    correlation = np.corrcoef(ours, intensity(valence, arousal))[0, 1]
    print(f"Intensity against Warriner et al., {len(rated)} words: r = {correlation:.2f}")


if __name__ == "__main__":
    main()
