"""Finding a graph's concepts in a text, by n-gram matching on lemmas."""

import re
from collections.abc import Container
from functools import lru_cache

LONGEST_CONCEPT = 5
MOST_CONCEPTS = 10

_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")

# Lemmas. Unlike common lists, this one keeps "alone", "help" and "sorry".
STOP_WORDS = frozenset(
    """a about above after again against ago all almost already also although always am an and another any
    anyone anything anyway around as at away back be because before behind below between both but by can
    cannot cant could couldnt did didnt do does doesnt dont down during each either else enough even ever
    every everyone everything few for from get go gonna got had has have havent he her here hers herself hes
    him himself his how i id if im in into is isnt it its itself ive just kinda let like lol lot make many may
    maybe me might more most much must my myself neither no nor not now of off oh ok okay on once one only
    onto or other our ours ourselves out over own quite rather really rn same shall she shes should since so
    some someone something still such tbh than that thats the their theirs them themselves then there these
    they theyre thing this those though through to too u under until up upon ur us very wanna was wasnt way
    we well were what whats when where whether which while who whom whose why will with within without wont
    would yeah yes yet often sometimes usually actually honestly you your youre yours yourself""".split()  # noqa: SIM905
)


@lru_cache(maxsize=200_000)
def lemma(word: str) -> str:
    import simplemma  # slow to import, and `assess` never needs it

    if "'" in word:
        stem, ending = word.split("'", 1)
        return "not" if ending == "t" else lemma(stem)
    return word if word in STOP_WORDS else simplemma.lemmatize(word, lang="en").lower()


def lemmas(text: str) -> list[str]:
    return [lemma(word) for word in _WORD.findall(text.lower())]


def content_lemmas(text: str) -> list[str]:
    return [word for word in lemmas(text) if word not in STOP_WORDS and len(word) > 1]


def extract(text: str, known: Container[str], most: int | None = MOST_CONCEPTS) -> list[str]:
    """Longest first. A word inside an accepted phrase is not a concept of its own."""
    words = lemmas(text)
    empty = [word in STOP_WORDS or len(word) == 1 for word in words]
    taken = [False] * len(words)
    found: dict[str, None] = {}
    for size in range(LONGEST_CONCEPT, 0, -1):
        for start in range(len(words) - size + 1):
            span = slice(start, start + size)
            phrase = " ".join(words[span])
            if phrase in known and not all(empty[span]) and not all(taken[span]):
                found[phrase] = None
                taken[span] = [True] * size
    return list(found)[:most]
