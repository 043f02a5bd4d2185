"""CARE at inference: from a conversation and an emotion to drafts of a reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kindword.arrays import Floats
from kindword.concepts.latent import ConceptFinder, ConceptSpace
from kindword.generation.model_folder import CONCEPTS, CONDITIONER, GeneratorConfig, prepared_decoder
from kindword.generation.onnx_decoder import OnnxDecoder
from kindword.generation.prompt import ChatTokenizer
from kindword.generation.sampling import Draft, Request, sample
from kindword.inference.session import open_session
from kindword.labels import EMOTIONS, Emotion
from kindword.reading.normaliser import normalise
from kindword.results import Concept
from kindword.settings import Sampling

# Up to the last sentence that was finished.
_WHOLE_SENTENCES = re.compile(r".*[.!?][\"']?(?=\s|$)", re.DOTALL)


@dataclass(frozen=True)
class Plan:
    """All that one reply is conditioned on."""

    prompt: tuple[int, ...]
    conditioning: Floats
    concept_vector: Floats
    concepts: list[Concept]  # heaviest first
    own_tokens: tuple[int, ...]

    def request(self, rng: np.random.Generator) -> Request:
        return Request(self.prompt, self.conditioning, self.concept_vector, rng, self.own_tokens)


@dataclass(frozen=True)
class Candidate:
    text: str
    fluency: float  # the mean log-probability of its tokens


class Generator:
    def __init__(self, folder: Path) -> None:
        config = GeneratorConfig.load(folder)
        cached = prepared_decoder(folder, config)
        self.tokenizer = ChatTokenizer(cached / "tokenizer.json")
        embeddings = np.asarray(np.load(cached / "embeddings.npy", mmap_mode="r"))
        self.decoder = OnnxDecoder(cached / "decoder.onnx", np.load(cached / "vocabulary.npy"), embeddings)
        self._finder = ConceptFinder(ConceptSpace.load(folder / CONCEPTS), list(config.concept_tokens))
        self._word_tokens = np.array(list(config.concept_tokens.values()))
        self._conditioner = open_session(folder / CONDITIONER, threads=1)

    def plan(self, turns: Sequence[str], emotion: Emotion) -> Plan:
        found = self._finder.find(normalise(turns[-1]), emotion)
        inputs = {
            "emotion": np.array([EMOTIONS.index(emotion)], np.int64),
            "words": found.words[None],
            "scores": found.scores[None],
            "vectors": self.decoder.embeddings[self._word_tokens[found.words]][None].astype(np.float32),
        }
        conditioning, concept_vector, beta = (output[0] for output in self._conditioner.run(None, inputs))
        concepts = [
            Concept(
                self._finder.words[found.words[at]],
                found.sources[at],
                found.relations[at],
                round(float(beta[at]), 4),
            )
            for at in np.argsort(-beta)
        ]
        prompt = self.tokenizer.prompt(turns)
        return Plan(prompt, conditioning, concept_vector, concepts, tuple(set(prompt) - self.tokenizer.template))

    def draft(self, plans: Sequence[tuple[Plan, np.random.Generator]], sampling: Sampling) -> list[list[Candidate]]:
        """Each plan's distinct drafts, all decoded in one batch."""
        count = sampling.candidates
        requests = [plan.request(own) for plan, rng in plans for own in rng.spawn(count)]
        drafts = [self._candidate(one) for one in sample(self.decoder, requests, sampling, self.tokenizer.stop)]
        return [
            list({one.text: one for one in drafts[start : start + count] if one.text}.values())
            for start in range(0, len(drafts), count)
        ]

    def _candidate(self, draft: Draft) -> Candidate:
        whole = _WHOLE_SENTENCES.match(" ".join(self.tokenizer.decode(draft.tokens).split()))
        return Candidate(whole[0] if whole else "", float(np.mean(draft.log_probs)))
