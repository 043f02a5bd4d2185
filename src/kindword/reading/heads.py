"""The reader's output layer: which columns answer which question."""

from itertools import accumulate

from kindword.labels import EMOTIONS, FLAWS, LEVELS, SITUATIONS, TAGS

# "answer" is the emotion that a kind friend would reply with. Tags are independent; the rest are softmaxes.
HEADS: dict[str, tuple[str, ...]] = {
    "mood": EMOTIONS,
    "answer": EMOTIONS,
    "situation": SITUATIONS,
    "level": LEVELS,
    "flaw": FLAWS,
    "tags": TAGS,
}
_ENDS = list(accumulate(len(labels) for labels in HEADS.values()))
COLUMNS = {head: slice(end - len(HEADS[head]), end) for head, end in zip(HEADS, _ENDS, strict=True)}
WIDTH = _ENDS[-1]
