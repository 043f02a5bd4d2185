"""The stages before the generator. Each is kept under a hash of its inputs, so that runs can share it."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from kindword.arrays import Floats
from kindword.assets import GENERATOR, READER
from kindword.concepts.conceptnet import read_conceptnet
from kindword.concepts.latent import ConceptSpace
from kindword.corpus import Pair, read_corpus
from kindword.errors import InputError
from kindword.evaluation.judges import labelled
from kindword.files import key_of
from kindword.generation.model_folder import CONCEPTS
from kindword.inference.cache import prepared
from kindword.inference.hub import backbone_named
from kindword.labels import EMOTIONS
from kindword.run_settings import LEAST_PAIRS, Ablation, Sources, Training
from kindword.training.concept_space import embed_graph, entities_of
from kindword.training.eackg import emotional_triplets
from kindword.training.intensity import intensities_by_reader, intensities_by_vad
from kindword.training.knowledge import Knowledge, with_lexicon_tails
from kindword.training.word_lists import lexicon_by_pmi, read_glove, read_lexicon, read_vad

log = logging.getLogger(__name__)


class Stages:
    """Every file is read and checked here, before any training starts."""

    def __init__(self, sources: Sources, cache: Path) -> None:
        self.sources, self._cache = sources, cache
        self.given = read_corpus(sources.corpus, sources.fields, "train", LEAST_PAIRS)
        self._vad = read_vad(sources.vad) if sources.vad else None
        self._lexicon = read_lexicon(sources.lexicon) if sources.lexicon else None
        self.glove: dict[str, Floats] = read_glove(sources.glove) if sources.glove else {}
        self.conceptnet = read_conceptnet(sources.conceptnet) if sources.conceptnet else []
        self.digests = {"corpus": _digest_of_pairs(self.given)} | {
            name: _digest_of_file(file) for name, file in asdict(sources).items() if isinstance(file, Path)
        }

    def check(self, settings: Training) -> None:
        if settings.pretrained:
            backbone_named(settings.base)
            if settings.walks_the_graph:
                raise InputError("The ablation without TransE has only the paper backbone.")
        if not self.conceptnet and (settings.walks_the_graph or Ablation.ET_EL in settings.without):
            raise InputError("This model or ablation needs the graph itself: give --conceptnet FILE.")

    @cached_property
    def pairs(self) -> list[Pair]:
        """Each with an emotion: the corpus's own, or else our classifier's."""

        def label(folder: Path) -> None:
            log.info("Labelling the emotions of %d responses", sum(not pair.emotion for pair in self.given))
            np.save(folder / "labels.npy", np.array([EMOTIONS.index(pair.emotion) for pair in labelled(self.given)]))

        folder = self._stage("labels", [self.digests["corpus"], _digest_of_file(READER / "model.onnx")], label)
        labels = np.load(folder / "labels.npy")
        return [replace(pair, emotion=EMOTIONS[label]) for pair, label in zip(self.given, labels, strict=True)]

    def knowledge(self, settings: Training) -> Knowledge:
        from_lexicon = Ablation.ET_EL in settings.without

        def build(folder: Path) -> None:
            lexicon = self._lexicon or lexicon_by_pmi(self.pairs)
            if not self.conceptnet:
                Knowledge(self._shipped_space(), lexicon=lexicon).save(folder)
                return
            log.info("Extracting concepts and emotional triplets")
            entities = entities_of(self.conceptnet)
            emotional = emotional_triplets(self.pairs, set(entities))
            if from_lexicon:
                emotional = with_lexicon_tails(emotional, lexicon, set(entities), settings.seed)
            vad = self._vad
            intensities = intensities_by_vad(vad, self.conceptnet) if vad else intensities_by_reader(entities)
            graph = [*self.conceptnet, *emotional]
            space = embed_graph(graph, intensities, self.glove, settings.graph_epochs, settings.seed)
            Knowledge(space, self.conceptnet, emotional, lexicon).save(folder)

        inputs = [self.digests, from_lexicon, settings.graph_epochs, settings.seed]
        return Knowledge.load(self._stage("graph", inputs, build))

    def _shipped_space(self) -> ConceptSpace:
        space = ConceptSpace.load(GENERATOR / CONCEPTS)
        return space.with_intensities(intensities_by_vad(self._vad, [])) if self._vad else space

    def _stage(self, name: str, inputs: object, build: Callable[[Path], None]) -> Path:
        return prepared(f"{name}-{key_of(inputs)}", build, self._cache)


def _digest_of_pairs(pairs: Sequence[Pair]) -> str:
    digest = hashlib.sha256()
    for pair in pairs:
        digest.update(json.dumps([pair.turns, pair.response, pair.emotion]).encode())
    return digest.hexdigest()


def _digest_of_file(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
