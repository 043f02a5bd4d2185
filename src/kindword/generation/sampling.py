"""The only sampling loop: concept-aware top-k decoding (CATD) over any decoder."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from kindword.arrays import Floats, Ints, log_softmax
from kindword.generation.limits import REPLY_TOKENS
from kindword.settings import Sampling

# However related to the concepts, a token this much less likely than the best is never chosen.
LEAST_RELATIVE_CHANCE = 0.03


@dataclass(frozen=True)
class Request:
    prompt: tuple[int, ...]
    conditioning: Floats  # the emotion and the concepts, as the decoder takes them
    concept_vector: Floats  # C_Y of equation 4
    rng: np.random.Generator
    own_tokens: tuple[int, ...] = ()  # the person's, which the reply may use though training never did


@dataclass
class Draft:
    tokens: list[int] = field(default_factory=list)
    log_probs: list[float] = field(default_factory=list)


class Decoding(Protocol):
    def step(self, rows: Sequence[int], tokens: Sequence[int]) -> list[tuple[Ints, Floats]]:
        """Feed one token to each row that is still writing; get its possible next tokens and their logits."""


class Decoder(Protocol):
    @property
    def embeddings(self) -> Floats: ...

    def start(self, requests: Sequence[Request]) -> Decoding:
        """Read each prompt but for its last token, which is the first step's input."""


def concept_aware(log_probs: Floats, relatedness: Floats, gamma: float) -> Floats:
    """Reweight the top-k tokens towards the latent concepts (CARE, equations 6 and 7)."""
    return log_softmax(log_probs + np.float32(gamma) * log_softmax(relatedness))


def sample(decoder: Decoder, requests: Sequence[Request], sampling: Sampling, stop: int) -> list[Draft]:
    decoding = decoder.start(requests)
    drafts = [Draft() for _ in requests]
    writing = {row: request.prompt[-1] for row, request in enumerate(requests)}
    for _ in range(REPLY_TOKENS):
        rows = list(writing)
        for row, (tokens, logits) in zip(rows, decoding.step(rows, list(writing.values())), strict=True):
            log_probs = log_softmax(logits)
            top = _likeliest(log_probs, sampling.top_k)
            relatedness = decoder.embeddings[tokens[top]] @ requests[row].concept_vector
            scores = concept_aware(log_probs[top], relatedness, sampling.gamma)
            # Adding Gumbel noise and taking the best is sampling; at temperature 0 it is greedy.
            chosen = top[np.argmax(scores + sampling.temperature * requests[row].rng.gumbel(size=len(top)))]
            drafts[row].log_probs.append(float(log_probs[chosen]))
            if tokens[chosen] == stop:
                del writing[row]
            else:
                writing[row] = int(tokens[chosen])
                drafts[row].tokens.append(writing[row])
        if not writing:
            break
    return drafts


def _likeliest(log_probs: Floats, count: int) -> Ints:
    # In token order, so that a rounding difference between two close tokens does not swap their noise.
    plausible = np.flatnonzero(log_probs >= log_probs.max() + np.log(LEAST_RELATIVE_CHANCE))
    return np.sort(plausible[np.argsort(-log_probs[plausible])[:count]])
