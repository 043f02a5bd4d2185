"""CARE at inference: from a conversation and an emotion to drafts of a reply."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from kindword.arrays import Floats
from kindword.concepts.latent import ConceptFinder, ConceptSpace, Finder
from kindword.generation.habits import Habits, Restraints, read_habits
from kindword.generation.model_folder import (
    CONCEPTS,
    CONDITIONER,
    PHRASES,
    TOKENIZER,
    GeneratorConfig,
    prepared_decoder,
    read_weights,
)
from kindword.generation.onnx_decoder import OnnxDecoder
from kindword.generation.paper_decoder import EMBEDDINGS, PaperDecoder
from kindword.generation.phrasebook import Phrasebook, echo_of
from kindword.generation.prompt import ChatTokenizer
from kindword.generation.sampling import Decoder, Draft, Guesses, Outrun, Request, sample
from kindword.generation.words import WordTokenizer
from kindword.inference.session import open_session
from kindword.labels import EMOTIONS, Emotion
from kindword.reading.normaliser import normalise
from kindword.results import Concept
from kindword.settings import Sampling

# Up to the last sentence that was finished.
_WHOLE_SENTENCES = re.compile(r".*[.!?][\"']?(?=\s|$)", re.DOTALL)
_SENTENCE_START = re.compile(r"^[a-z]|(?<=\w\w[.!?] )[a-z]")

# With two finished drafts, one nearly always passes the screen.
RIVALS_TO_OUTRUN = 2

# From a batch's emotions and latent concepts to its conditioning, C_Y and beta.
Conditioner = Callable[[Mapping[str, Any]], Sequence[Floats]]


@dataclass(frozen=True)
class Plan:
    """All that one reply is conditioned on."""

    emotion: Emotion
    prompt: tuple[int, ...]
    conditioning: Floats
    concept_vector: Floats
    concepts: list[Concept]  # heaviest first
    own_tokens: tuple[int, ...]
    guesses: Guesses
    restraints: Restraints

    def request(self, rng: np.random.Generator) -> Request:
        return Request(
            self.prompt, self.conditioning, self.concept_vector, rng, self.own_tokens, self.guesses, self.restraints
        )


@dataclass(frozen=True)
class Candidate:
    text: str
    fluency: float  # the mean log-probability of its tokens
    approval: float  # the log-odds that a rater would find it good; 0 from a model that saw no ratings


class Generator:
    def __init__(
        self,
        config: GeneratorConfig,
        tokenizer: ChatTokenizer | WordTokenizer,
        decoder: Decoder,
        finder: Finder,
        conditioner: Conditioner,
        phrasebook: Phrasebook | None = None,
        habits: Habits | None = None,
    ) -> None:
        self._phrasebook, self.habits = phrasebook or Phrasebook(), habits or Habits(dict)
        self.tokenizer, self.decoder, self.finder = tokenizer, decoder, finder
        self._conditioner, self._catd = conditioner, config.catd
        self._word_tokens = np.array(list(config.concept_tokens.values()))
        self._sentence_ends = {token for mark in ".!?" for token in tokenizer.encode(mark)}

    @classmethod
    def open(cls, folder: Path) -> "Generator":
        """An exported model, on ONNX Runtime."""
        config = GeneratorConfig.load(folder)
        finder = ConceptFinder(ConceptSpace.load(folder / CONCEPTS), list(config.concept_tokens), config.concepts)
        session = open_session(folder / CONDITIONER, threads=1)
        tokenizer: ChatTokenizer | WordTokenizer
        decoder: Decoder
        phrasebook = None
        if config.base:
            phrasebook = Phrasebook.of(read_weights(folder / PHRASES))
            cached = prepared_decoder(folder, config.base, config.first_adapted_layer)
            tokenizer, decoder = ChatTokenizer(cached / TOKENIZER), OnnxDecoder(cached)
        else:
            embeddings = read_weights(folder / EMBEDDINGS)["embeddings"]
            tokenizer, decoder = WordTokenizer(folder / TOKENIZER), PaperDecoder(folder, embeddings)
        return cls(
            config,
            tokenizer,
            decoder,
            finder,
            lambda inputs: session.run(None, inputs),
            phrasebook,
            read_habits(folder),
        )

    def plan(self, turns: Sequence[str], emotion: Emotion) -> Plan:
        found = self.finder.find(normalise(turns[-1]), emotion)
        inputs = {
            "emotion": np.array([EMOTIONS.index(emotion)], np.int64),
            "words": found.words[None],
            "scores": found.scores[None],
            "vectors": self.decoder.embeddings[self._word_tokens[found.words]][None].astype(np.float32),
        }
        conditioning, concept_vector, beta = (output[0] for output in self._conditioner(inputs))
        concepts = [
            Concept(
                self.finder.words[found.words[at]], found.sources[at], found.relations[at], round(float(beta[at]), 4)
            )
            for at in np.argsort(-beta)
        ]
        prompt = self.tokenizer.prompt(turns)
        own_tokens = tuple(set(prompt) - self.tokenizer.template)
        echo = self.tokenizer.encode(echo_of(normalise(turns[-1])))[-len(prompt) :]
        guesses = partial(self._phrasebook.guesses, emotion, echo)
        return Plan(emotion, prompt, conditioning, concept_vector, concepts, own_tokens, guesses, self.habits[emotion])

    def leaning(self, turns: Sequence[str]) -> Floats:
        """Logits of the emotion that a kind friend would reply in; all 0 from a model that never learned that."""
        if isinstance(self.decoder, OnnxDecoder):
            return self.decoder.leaning(self.tokenizer.prompt(turns))
        return np.zeros(len(EMOTIONS), np.float32)

    def sample(self, requests: Sequence[Request], sampling: Sampling, outrun: Outrun | None = None) -> list[Draft]:
        sampling = sampling if self._catd else replace(sampling, gamma=0)
        return sample(self.decoder, requests, sampling, self.tokenizer.stop, self._sentence_ends, outrun)

    def draft(
        self,
        plans: Sequence[tuple[Plan, np.random.Generator]],
        sampling: Sampling,
        promise: Callable[[Candidate], float] | None = None,
    ) -> list[list[Candidate]]:
        """Each plan's distinct drafts, decoded in one batch. A slow one that shows less `promise` is dropped."""
        count, dropped = sampling.candidates, set()

        def outrun(drafts: Sequence[Draft], row: int) -> bool:
            rivals = [one for one in drafts[row - row % count :][:count] if one.finished]
            if promise and len({tuple(one.tokens) for one in rivals}) >= RIVALS_TO_OUTRUN:
                own, *theirs = (promise(self._candidate(one)) for one in (drafts[row], *rivals))
                dropped.update([row] if own < max(theirs) else [])
            return row in dropped

        requests = [plan.request(own) for plan, rng in plans for own in rng.spawn(count)]
        sampled = enumerate(self.sample(requests, sampling, outrun))
        drafts = [self._candidate(replace(one, tokens=[]) if row in dropped else one) for row, one in sampled]
        return [
            list({one.text: one for one in drafts[start : start + count] if one.text}.values())
            for start in range(0, len(drafts), count)
        ]

    def _candidate(self, draft: Draft) -> Candidate:
        text = " ".join(self.tokenizer.decode(draft.tokens).split())
        if draft.finished and text[-1:].isalnum():
            text += "."  # many corpora leave out the last full stop
        whole = _WHOLE_SENTENCES.match(_SENTENCE_START.sub(lambda match: match[0].upper(), text))
        return Candidate(whole[0] if whole else "", float(np.mean(draft.log_probs)), float(np.mean(draft.approvals)))
