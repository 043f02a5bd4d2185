"""The quantised decoder in ONNX Runtime, with a key/value cache that it writes in place."""

import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kindword.arrays import Floats, Ints
from kindword.generation.limits import REPLY_TOKENS
from kindword.generation.sampling import Request, Step
from kindword.inference.session import open_session

# Each takes 80 KB with the 360M backbone.
REMEMBERED_TOKENS = 1500


class Read(NamedTuple):
    tokens: tuple[int, ...]
    cache: Floats
    state: Floats  # the final one, at the last token


class OnnxDecoder:
    def __init__(self, prepared: Path) -> None:
        self.session = open_session(prepared / "decoder.onnx")
        self.embeddings: Floats = np.asarray(np.load(prepared / "embeddings.npy", mmap_mode="r"))
        with np.load(prepared / "heads.npz") as heads:
            self.vocabulary: Ints = heads["vocabulary"]
            self.approval: Floats = heads["approval"].astype(np.float32)
            self._answer: Floats = heads["answer"].astype(np.float32)
        past = [port for port in self.session.get_inputs() if port.name.startswith("past.")]
        self._slots = len(past)
        _, self._heads, _, self._head_width = past[0].shape
        self._recent: deque[Read] = deque()
        self._recent_lock = threading.Lock()

    def start(self, requests: Sequence[Request]) -> "OnnxDecoding":
        # Attention gives wrong logits under left padding, so each prompt is read alone.
        read = {prompt: self._prefill(prompt[:-1]).cache for prompt in {request.prompt for request in requests}}
        cache = self._empty_cache(len(requests), max(map(len, read)) + REPLY_TOKENS)
        for row, request in enumerate(requests):
            cache[:, row, :, : len(request.prompt) - 1] = read[request.prompt][:, 0]
        return OnnxDecoding(self, requests, cache)

    def leaning(self, prompt: tuple[int, ...]) -> Floats:
        """Logits of the emotion to reply in. Reading the prompt for them is work that the reply needs anyway."""
        return self._answer @ self._prefill(prompt[:-1]).state

    def _prefill(self, tokens: tuple[int, ...]) -> Read:
        """Reuses the longest start that `tokens` share with a recent prompt."""
        with self._recent_lock:
            recent = list(self._recent)
        closest = max(recent, key=lambda old: (_shared(tokens, old.tokens), old.tokens == tokens), default=None)
        if closest and closest.tokens == tokens:
            return closest
        cache, known = self._empty_cache(1, len(tokens)), 0
        if closest:
            known = _shared(tokens[:-1], closest.tokens)
            cache[..., :known, :] = closest.cache[..., :known, :]
        silence = np.zeros((1, self.embeddings.shape[1]), np.float32)
        _, states = BoundCache(self, cache).run(np.array([tokens[known:]]), silence, np.array([len(tokens) - 1]))
        read = Read(tokens, cache, states[0])
        with self._recent_lock:
            self._recent.append(read)
            while sum(len(old.tokens) for old in self._recent) > REMEMBERED_TOKENS:
                self._recent.popleft()
        return read

    def _empty_cache(self, rows: int, room: int) -> Floats:
        return np.zeros((self._slots, rows, self._heads, room, self._head_width), np.float32)


class BoundCache:
    """One buffer as both `past` and `present`, so that a step copies nothing."""

    def __init__(self, decoder: OnnxDecoder, cache: Floats) -> None:
        self.cache = cache
        self._session = decoder.session
        self._binding = binding = self._session.io_binding()
        self._logits = np.empty((cache.shape[1], len(decoder.vocabulary)), np.float32)
        self._state = np.empty((cache.shape[1], decoder.embeddings.shape[1]), np.float32)
        outputs = {"logits": self._logits, "state": self._state}
        for slot, buffer in enumerate(cache):
            binding.bind_input(f"past.{slot}", "cpu", 0, np.float32, buffer.shape, buffer.ctypes.data)
            outputs[f"present.{slot}"] = buffer
        for name, buffer in outputs.items():
            binding.bind_output(name, "cpu", 0, np.float32, buffer.shape, buffer.ctypes.data)

    def run(self, ids: Ints, conditioning: Floats, last_positions: Ints) -> tuple[Floats, Floats]:
        inputs = {
            "ids": ids,
            "conditioning": conditioning[:, None],
            "last_positions": last_positions.astype(np.int32),
            "longest": np.array(last_positions.max() + 1, np.int32),
        }
        for name, values in inputs.items():
            self._binding.bind_cpu_input(name, values)
        self._session.run_with_iobinding(self._binding)
        return self._logits, self._state


class OnnxDecoding:
    def __init__(self, decoder: OnnxDecoder, requests: Sequence[Request], cache: Floats) -> None:
        self._decoder = decoder
        self._bound = BoundCache(decoder, cache)
        self._conditioning = np.stack([request.conditioning for request in requests])
        self._positions = np.array([len(request.prompt) - 1 for request in requests])
        # The output layer holds only the words of the training text. A person's own words, such as a
        # name, are scored here, so that the reply can still use them.
        self._own_words = [
            np.setdiff1d(np.array(request.own_tokens, np.int64), decoder.vocabulary) for request in requests
        ]
        self._own_vectors = [decoder.embeddings[words] for words in self._own_words]
        self._rows = list(range(len(requests)))

    def step(self, rows: Sequence[int], tokens: Sequence[int]) -> list[Step]:
        if len(rows) < len(self._rows):
            self._keep(set(rows))
        fed = dict(zip(rows, tokens, strict=True))
        ids = np.array([[fed[row]] for row in self._rows])
        logits, states = self._bound.run(ids, self._conditioning[self._rows], self._positions[self._rows])
        self._positions += 1
        return [
            Step(
                np.concatenate([self._decoder.vocabulary, self._own_words[row]]),
                np.concatenate([logits[place], self._own_vectors[row] @ states[place]]),
                float(self._decoder.approval @ states[place]),
            )
            for row, place in zip(rows, map(self._rows.index, rows), strict=True)
        ]

    def _keep(self, rows: set[int]) -> None:
        """Rows from the end move into the finished rows' places, so that most of the cache is not copied."""
        cache, count = self._bound.cache, len(rows)
        gaps = [place for place in range(count) if self._rows[place] not in rows]
        movers = [place for place in range(count, len(self._rows)) if self._rows[place] in rows]
        for gap, mover in zip(gaps, movers, strict=True):
            cache[:, gap] = cache[:, mover]
            self._rows[gap] = self._rows[mover]
        del self._rows[count:]
        self._bound = BoundCache(self._decoder, cache[:, :count])


def _shared(first: Sequence[int], second: Sequence[int]) -> int:
    different = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(different, min(len(first), len(second)))
