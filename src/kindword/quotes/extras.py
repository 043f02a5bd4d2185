"""The article's two methods that need optional packages: spaCy's vectors and WordNet's Wu-Palmer."""

import io
import os
import warnings
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from kindword.arrays import Floats, unit_length
from kindword.concepts.extraction import content_lemmas
from kindword.errors import SetupError

WORDNET = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
SENSES = 2


class SpacyVectors:
    """The mean of en_core_web_md's word vectors, whose cosine is spaCy's `similarity`."""

    def __init__(self) -> None:
        try:
            import spacy

            self._language = spacy.load("en_core_web_md", enable=["tok2vec"])
        except (ImportError, OSError) as error:
            raise SetupError(
                "The spacy method needs spaCy and its model: `pip install spacy`, then "
                "`python -m spacy download en_core_web_md`."
            ) from error
        self.name = f"spacy-{self._language.meta['version'].replace('.', '-')}"

    def embed(self, texts: Sequence[str]) -> Floats:
        return unit_length(np.stack([self._language.make_doc(text).vector for text in texts]))


class WuPalmer:
    """Each word takes its best match in the other text; the score is the mean of the two directions."""

    def __init__(self) -> None:
        try:
            self._wordnet = _open_wordnet()
        except (ImportError, OSError) as error:
            raise SetupError(
                "The wu-palmer method needs `pip install nltk` and WordNet's files (Debian: wordnet-base) "
                f"in {WORDNET}, or in the folder that WNSEARCHDIR names."
            ) from error
        self._senses = lru_cache(maxsize=100_000)(self._find_senses)
        self._between = lru_cache(maxsize=1_000_000)(self._compare_words)

    def compare(self, query: str, texts: Sequence[str]) -> Floats:
        def known(text: str) -> list[str]:
            return [word for word in dict.fromkeys(content_lemmas(text)) if self._senses(word)][:40]

        asked = known(query)
        grids = (np.array([[self._between(a, b) for b in known(text)] for a in asked]) for text in texts)
        means = [(grid.max(0).mean() + grid.max(1).mean()) / 2 if grid.size else 0 for grid in grids]
        return np.array(means, np.float32)

    def _find_senses(self, word: str) -> list[Any]:
        # Only nouns and verbs have the hierarchy that the measure climbs.
        return [sense for part in "nv" for sense in self._wordnet.synsets(word, part)[:SENSES]]

    def _compare_words(self, first: str, second: str) -> float:
        pairs = ((a, b) for a in self._senses(first) for b in self._senses(second) if a.pos() == b.pos())
        return max((a.wup_similarity(b) or 0.0 for a, b in pairs), default=0.0)


def _open_wordnet() -> Any:
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class PlainFolder(WordNetCorpusReader):  # type: ignore[misc]
        """NLTK expects its own packaging of WordNet. Neither of these two extras affects similarity."""

        def open(self, file: str) -> Any:
            return (
                io.StringIO("".join(f"{n} topic{n} 0\n" for n in range(45)))
                if file == "lexnames"
                else super().open(file)
            )

        def map_wn(self, version: str = "") -> None:
            return None

    nltk.data.path.append(str(WORDNET))
    with warnings.catch_warnings(action="ignore"):  # that there is no multilingual data
        return PlainFolder(str(WORDNET), None)
