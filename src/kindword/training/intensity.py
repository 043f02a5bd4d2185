"""How strongly each concept is felt: the q of equation 5."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from kindword.arrays import Floats
from kindword.concepts.conceptnet import Triple
from kindword.reading.reader import Reader

# Our own placing of each emotion on the valence and arousal axes, in the order of EMOTIONS.
CIRCUMPLEX = np.array([(0.5, 0.2), (0.95, 0.7), (0.1, 0.45), (0.6, 0.7), (0.1, 0.85), (0.1, 0.85)], np.float32)


def intensity(valence: Floats, arousal: Floats) -> Floats:
    """Zhong, Wang and Miao's (2019) emotional intensity, from valence and arousal in 0..1."""
    return np.asarray((np.hypot(valence - 0.5, arousal / 2) - 0.06467) / 0.607468, np.float32)


def intensities_by_reader(entities: Sequence[str]) -> dict[str, float]:
    """The expected intensity, given how likely the reader finds each emotion in a word."""
    words = [entity for entity in entities if " " not in entity]
    of_emotions = intensity(*CIRCUMPLEX.T)
    scored = zip(words, Reader().score(words), strict=True)
    return {word: float(scores.chances("mood") @ of_emotions) for word, scores in scored}


def intensities_by_vad(vad: Mapping[str, tuple[float, float]], conceptnet: Sequence[Triple]) -> dict[str, float]:
    """A word that is not listed takes the mean of its synonyms that are."""
    known = dict(zip(vad, intensity(*np.array(list(vad.values()), np.float32).T).tolist(), strict=True))
    borrowed = defaultdict(list)
    for head, relation, tail in conceptnet:
        for word, synonym in ((head, tail), (tail, head)):
            if relation == "Synonym" and synonym in known:
                borrowed[word].append(known[synonym])
    return {word: fmean(values) for word, values in borrowed.items()} | known
