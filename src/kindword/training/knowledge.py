"""What a run knows besides its corpus: the EA-CKG, its embeddings and an emotion lexicon."""

import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kindword.concepts.conceptnet import Triple
from kindword.concepts.extraction import content_lemmas
from kindword.concepts.latent import ConceptFinder, ConceptSpace, Finder
from kindword.errors import InputError
from kindword.files import read_stored, write_whole
from kindword.generation.model_folder import CONCEPTS
from kindword.generation.prompt import ChatTokenizer
from kindword.generation.words import WordTokenizer
from kindword.labels import Emotion
from kindword.run_settings import Ablation, Training
from kindword.safety.words import fit_concept
from kindword.training.neighbours import NeighbourFinder
from kindword.training.word_lists import Lexicon

GRAPH = "graph.json"


@dataclass(frozen=True)
class Knowledge:
    space: ConceptSpace
    conceptnet: Sequence[Triple] = ()
    emotional: Sequence[Triple] = ()
    lexicon: Lexicon = field(default_factory=dict)

    def concept_tokens(self, words: Iterable[str], tokenizer: ChatTokenizer | WordTokenizer) -> dict[str, int]:
        """The words that may be latent concepts. Each is one token, since a first subword is not a concept."""
        fit = sorted(word for word in words if word in self.space.index and content_lemmas(word) and fit_concept(word))
        found = {word: tokens[0] for word in fit if len(tokens := tokenizer.word(word)) == 1}
        if not found:
            raise InputError(
                "The corpus has no word that is a concept in the graph: it must be English, "
                "and a --conceptnet file must cover some of its words."
            )
        return found

    def finder(self, words: Sequence[str], settings: Training) -> Finder:
        if Ablation.TRANSE in settings.without:
            return NeighbourFinder(self.space, [*self.conceptnet, *self.emotional], words, settings.concepts)
        return ConceptFinder(self.space, words, settings.concepts)

    def save(self, folder: Path) -> None:
        self.space.save(folder / CONCEPTS)
        stored = {"conceptnet": self.conceptnet, "emotional": self.emotional, "lexicon": self.lexicon}
        write_whole(folder / GRAPH, json.dumps(stored))

    @classmethod
    def load(cls, folder: Path) -> "Knowledge":
        stored = read_stored(folder / GRAPH, dict)
        conceptnet, emotional = ([Triple(*one) for one in stored[part]] for part in ("conceptnet", "emotional"))
        lexicon = {Emotion(emotion): words for emotion, words in stored["lexicon"].items()}
        return cls(ConceptSpace.load(folder / CONCEPTS), conceptnet, emotional, lexicon)


def with_lexicon_tails(emotional: Sequence[Triple], lexicon: Lexicon, entities: set[str], seed: int) -> list[Triple]:
    """The ablation -ET+EL: each emotional triplet's tail becomes a random word of that emotion."""
    rng = random.Random(seed)
    tails = {emotion.value: [word for word in words if word in entities] for emotion, words in lexicon.items()}
    if emotional and not any(tails.values()):
        raise InputError("No word of the emotion lexicon is in ConceptNet, so et+el has no tails to draw.")
    return [one._replace(tail=rng.choice(tails[one.relation])) for one in emotional if tails[one.relation]]
