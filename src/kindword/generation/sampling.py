"""The only sampling loop: concept-aware top-k decoding (CATD) over any decoder."""

import math
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np

from kindword.arrays import Floats, Ints, log_softmax
from kindword.generation.habits import Restraints
from kindword.generation.limits import REPLY_TOKENS
from kindword.settings import Sampling

# A reply's first tokens, and a later sentence's first, choose among equally good ways to put it. Sampled as coolly
# as the rest, they would give everyone the same phrases, so their temperature is this much higher, up to 1.
OPENING_TOKENS = 3
OPENING_HEAT = 4

# From the tokens written so far to the chances of a few that may come next.
Guesses = Callable[[Sequence[int]], Mapping[int, float]]


@dataclass(frozen=True)
class Request:
    prompt: tuple[int, ...]
    conditioning: Floats  # the emotion and the concepts, as the decoder takes them
    concept_vector: Floats  # C_Y of equation 4
    rng: np.random.Generator
    own_tokens: tuple[int, ...] = ()  # the person's, which the reply may use though training never did
    guesses: Guesses = lambda _: {}
    restraints: Restraints = field(default_factory=dict)


class Step(NamedTuple):
    tokens: Ints  # those that may come next
    logits: Floats
    approval: float = 0.0  # of the reply so far, from a model that learned from ratings


@dataclass
class Draft:
    tokens: list[int] = field(default_factory=list)
    log_probs: list[float] = field(default_factory=list)
    approvals: list[float] = field(default_factory=list)
    finished: bool = False


# Whether the draft in this row is no longer worth finishing.
Outrun = Callable[[Sequence[Draft], int], bool]


class Decoding(Protocol):
    def step(self, rows: Sequence[int], tokens: Sequence[int]) -> list[Step]:
        """Feed one token to each row that is still writing."""

    def foreseen(self, row: int, token: int) -> Step | None:
        """Feed it at once, if the last step guessed this token and read it too."""
        return None


class Decoder(Protocol):
    @property
    def embeddings(self) -> Floats: ...

    def start(self, requests: Sequence[Request]) -> Decoding:
        """Read each prompt but for its last token, which is the first step's input."""


def concept_aware(log_probs: Floats, relatedness: Floats, gamma: float) -> Floats:
    """Reweight the top-k tokens towards the latent concepts (CARE, equations 6 and 7)."""
    return log_softmax(log_probs + np.float32(gamma) * log_softmax(relatedness))


def sample(
    decoder: Decoder,
    requests: Sequence[Request],
    sampling: Sampling,
    stop: int,
    sentence_ends: Set[int] = frozenset(),
    outrun: Outrun | None = None,
) -> list[Draft]:
    """A draft is left unfinished when it runs out of room, or is `outrun` by others."""
    decoding = decoder.start(requests)
    drafts = [Draft() for _ in requests]
    writing = {row: request.prompt[-1] for row, request in enumerate(requests)}

    def write(row: int, step: Step | None) -> None:
        request, draft = requests[row], drafts[row]
        token = writing.pop(row)
        while step:
            step = _restrained(step, request.restraints.get(token, {}))
            temperature = _temperature(draft.tokens, sampling.temperature, sentence_ends)
            token, log_prob = _choose(step, decoder.embeddings, request, replace(sampling, temperature=temperature))
            draft.log_probs.append(log_prob)
            draft.approvals.append(step.approval)
            if token == stop:
                draft.finished = True
                return
            draft.tokens.append(token)
            if len(draft.tokens) == REPLY_TOKENS:
                return
            step = decoding.foreseen(row, token)
        writing[row] = token

    while rows := [row for row in writing if not (outrun and outrun(drafts, row))]:
        for row, step in zip(rows, decoding.step(rows, [writing[row] for row in rows]), strict=True):
            write(row, step)
    return drafts


def _restrained(step: Step, penalties: Mapping[int, float]) -> Step:
    for token, penalty in penalties.items():
        step = step._replace(logits=step.logits - np.float32(penalty) * (step.tokens == token))
    return step


def _choose(step: Step, embeddings: Floats, request: Request, sampling: Sampling) -> tuple[int, float]:
    """A token, and its log-probability."""
    log_probs = log_softmax(step.logits)
    top = _likeliest(log_probs, sampling)
    scores = concept_aware(log_probs[top], embeddings[step.tokens[top]] @ request.concept_vector, sampling.gamma)
    # Adding Gumbel noise and taking the best is sampling; at temperature 0 it is greedy.
    chosen = top[np.argmax(scores + sampling.temperature * request.rng.gumbel(size=len(top)))]
    return int(step.tokens[chosen]), float(log_probs[chosen])


def forced_log_probs(decoder: Decoder, requests: Sequence[Request], replies: Sequence[Sequence[int]]) -> list[Floats]:
    """The log-probability of each token of given replies, but for those that the decoder cannot write."""
    decoding = decoder.start([replace(request, guesses=Request.guesses) for request in requests])
    found: list[list[float]] = [[] for _ in requests]
    for at in range(max(map(len, replies))):
        rows = [row for row, reply in enumerate(replies) if at < len(reply)]
        fed = [replies[row][at - 1] if at else requests[row].prompt[-1] for row in rows]
        for row, step in zip(rows, decoding.step(rows, fed), strict=True):
            found[row].extend(log_softmax(step.logits)[step.tokens == replies[row][at]])
    return [np.array(row, np.float32) for row in found]


def _temperature(written: Sequence[int], temperature: float, sentence_ends: Set[int]) -> float:
    opening = len(written) < OPENING_TOKENS or written[-1] in sentence_ends
    return max(temperature, min(1, OPENING_HEAT * temperature)) if opening and sentence_ends else temperature


def _likeliest(log_probs: Floats, sampling: Sampling) -> Ints:
    plausible = np.flatnonzero(
        log_probs >= log_probs.max() + (math.log(sampling.floor) if sampling.floor else -math.inf)
    )
    if len(plausible) > sampling.top_k:
        plausible = plausible[np.argpartition(-log_probs[plausible], sampling.top_k)[: sampling.top_k]]
    # In token order, so that a rounding difference between two close tokens does not swap their noise.
    return np.sort(plausible)
