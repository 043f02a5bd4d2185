"""The pretrained backbone in ONNX Runtime. Each pass also reads guesses at what comes next, to save later passes."""

import threading
from collections import deque
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kindword.arrays import Floats, Ints
from kindword.generation.limits import MOST_SLOTS
from kindword.generation.sampling import Decoding, Request, Step
from kindword.generation.token_tree import Node, TokenTree
from kindword.inference.session import open_session, overflows

# Each takes 80 KB with the 360M backbone.
REMEMBERED_TOKENS = 1500
# A token costs about a fifteenth of a pass, and all rows share the pass that a right guess may save.
LEAST_CHANCE_FOR_EACH_ROW = 0.1
CERTAIN_ENOUGH = 0.6
MOST_GUESSES_IN_A_ROW = 8
USUAL_REPLY_SLOTS = 36


class Read(NamedTuple):
    tokens: tuple[int, ...]
    cache: Floats
    state: Floats  # the final one, at the last token


class OnnxDecoder:
    def __init__(self, prepared: Path) -> None:
        self.session = open_session(prepared / "decoder.onnx", careful=overflows(prepared / "probe.onnx"))
        self.embeddings: Floats = np.asarray(np.load(prepared / "embeddings.npy", mmap_mode="r"))
        with np.load(prepared / "heads.npz") as heads:
            self.vocabulary: Ints = heads["vocabulary"]
            self.centre: Floats = heads["centre"]
            self.approval: Floats = heads["approval"].astype(np.float32)
            self._answer: Floats = heads["answer"].astype(np.float32)
        self.known = frozenset(self.vocabulary.tolist())
        self._recent: deque[Read] = deque()
        self._recent_lock = threading.Lock()

    def start(self, requests: Sequence[Request]) -> "OnnxDecoding":
        prompts = dict.fromkeys(request.prompt[:-1] for request in requests)
        tree = TokenTree(self.session, sum(map(len, prompts)) + USUAL_REPLY_SLOTS * len(requests))
        ends: dict[tuple[int, ...], Node] = {}
        for prompt in prompts:
            known, closest = _closest(prompt, ends)
            ends[prompt] = tree.graft(
                ends[closest].slots[:known] if known else [], self._read(prompt).cache[..., known:, :]
            )
        # Drafts of one plan share their nodes for as long as they agree.
        roots: dict[tuple[tuple[int, ...], bytes], Node] = {}
        nodes = [
            roots.setdefault((one.prompt, one.conditioning.tobytes()), Node(-1, ends[one.prompt[:-1]].slots))
            for one in requests
        ]
        return OnnxDecoding(self, tree, requests, nodes)

    def leaning(self, prompt: tuple[int, ...]) -> Floats:
        """Logits of the emotion to reply in. Reading the prompt for them is work that the reply needs anyway."""
        return self._answer @ self._read(prompt[:-1]).state

    def _read(self, tokens: tuple[int, ...]) -> Read:
        """Reuses the longest start that `tokens` share with a recent prompt.

        Each is read alone, and at least two tokens at once, so that the result is the same to the last bit.
        """
        with self._recent_lock:
            recent = {old.tokens: old for old in self._recent}
        if tokens in recent:
            return recent[tokens]
        known, closest = _closest(tokens[:-2], recent)
        tree = TokenTree(self.session, len(tokens))
        node = tree.graft([], recent[closest].cache[..., :known, :]) if known else Node(-1, [])
        silence = np.zeros(self.embeddings.shape[1], np.float32)
        for token in tokens[known:]:
            node = tree.child(node, token, silence)
        tree.read(last_only=True)
        read = Read(tokens, tree.cache_of(node), node.state)
        with self._recent_lock:
            self._recent.append(read)
            while sum(len(old.tokens) for old in self._recent) > REMEMBERED_TOKENS:
                self._recent.popleft()
        return read


class OnnxDecoding(Decoding):
    def __init__(self, decoder: OnnxDecoder, tree: TokenTree, requests: Sequence[Request], nodes: list[Node]) -> None:
        self._decoder, self._tree, self._requests, self._nodes = decoder, tree, requests, nodes
        self._fed: list[list[int]] = [[] for _ in requests]
        # The output layer holds only the words of the training text. A person's own words, such as a
        # name, are scored here, so that the reply can still use them.
        own = [np.array(sorted(set(request.own_tokens) - decoder.known), np.int64) for request in requests]
        self._tokens = [np.concatenate([decoder.vocabulary, words]) for words in own]
        self._own_vectors = [decoder.embeddings[words] - decoder.centre for words in own]

    def step(self, rows: Sequence[int], tokens: Sequence[int]) -> list[Step]:
        least = min(CERTAIN_ENOUGH, LEAST_CHANCE_FOR_EACH_ROW * len(rows))
        for row, token in zip(rows, tokens, strict=True):
            self._feed(row, token)
            self._guess(self._requests[row], self._nodes[row], self._fed[row][1:], least, MOST_GUESSES_IN_A_ROW)
        self._tree.read()
        return list(map(self._step, rows))

    def foreseen(self, row: int, token: int) -> Step | None:
        if token not in self._nodes[row].children:
            return None
        self._feed(row, token)
        return self._step(row)

    def _feed(self, row: int, token: int) -> None:
        self._nodes[row] = self._tree.child(self._nodes[row], token, self._requests[row].conditioning)
        self._fed[row].append(token)

    def _guess(self, request: Request, node: Node, written: list[int], least: float, depth: int) -> None:
        """Add each way to go on whose chance is at least `least`."""
        for token, chance in request.guesses(written).items() if depth else ():
            if chance >= least and self._tree.used < MOST_SLOTS // 2:
                child = self._tree.child(node, token, request.conditioning)
                self._guess(request, child, [*written, token], least / chance, depth - 1)

    def _step(self, row: int) -> Step:
        node = self._nodes[row]
        logits = np.concatenate([node.logits, self._own_vectors[row] @ node.state])
        return Step(self._tokens[row], logits, float(self._decoder.approval @ node.state))


def _closest(tokens: Sequence[int], others: Iterable[tuple[int, ...]]) -> tuple[int, tuple[int, ...]]:
    """The length of the longest start that one of `others` shares, and that one."""

    def shared(other: Sequence[int]) -> int:
        different = (index for index, (a, b) in enumerate(zip(tokens, other, strict=False)) if a != b)
        return next(different, min(len(tokens), len(other)))

    return max(((shared(other), other) for other in others), default=(0, ()))
