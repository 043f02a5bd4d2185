"""The quantised decoder in ONNX Runtime, with a key/value cache that it writes in place."""

import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kindword.arrays import Floats, Ints
from kindword.generation.limits import REPLY_TOKENS
from kindword.generation.sampling import Request
from kindword.inference.session import open_session

REMEMBERED_PROMPTS = 8


class OnnxDecoder:
    def __init__(self, file: Path, vocabulary: Ints, embeddings: Floats) -> None:
        self.session = open_session(file)
        self.vocabulary = vocabulary
        self.embeddings = embeddings
        past = [port for port in self.session.get_inputs() if port.name.startswith("past.")]
        self._slots = len(past)
        _, self._heads, _, self._head_width = past[0].shape
        self._recent: deque[tuple[tuple[int, ...], Floats]] = deque(maxlen=REMEMBERED_PROMPTS)
        self._recent_lock = threading.Lock()

    def start(self, requests: Sequence[Request]) -> "OnnxDecoding":
        # Attention gives wrong logits under left padding, so each prompt is read alone.
        read = {prompt: self._prefill(prompt[:-1]) for prompt in {request.prompt for request in requests}}
        cache = self._empty_cache(len(requests), max(map(len, read)) + REPLY_TOKENS)
        for row, request in enumerate(requests):
            cache[:, row, :, : len(request.prompt) - 1] = read[request.prompt][:, 0]
        return OnnxDecoding(self, requests, cache)

    def _prefill(self, tokens: tuple[int, ...]) -> Floats:
        """The cache for `tokens`, reusing the longest start that they share with a recent prompt."""
        cache = self._empty_cache(1, len(tokens))
        with self._recent_lock:
            recent = list(self._recent)
        known = 0
        if recent:
            known, earlier = max(((_shared(tokens, old), kept) for old, kept in recent), key=lambda x: x[0])
            cache[..., :known, :] = earlier[..., :known, :]
        if known < len(tokens):
            silence = np.zeros((1, self.embeddings.shape[1]), np.float32)
            BoundCache(self, cache).run(np.array([tokens[known:]]), silence, np.array([len(tokens) - 1]))
            with self._recent_lock:
                self._recent.append((tokens, cache))
        return cache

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

    def step(self, rows: Sequence[int], tokens: Sequence[int]) -> list[tuple[Ints, Floats]]:
        if len(rows) < len(self._rows):
            self._keep(set(rows))
        fed = dict(zip(rows, tokens, strict=True))
        ids = np.array([[fed[row]] for row in self._rows])
        logits, states = self._bound.run(ids, self._conditioning[self._rows], self._positions[self._rows])
        self._positions += 1
        return [
            (
                np.concatenate([self._decoder.vocabulary, self._own_words[row]]),
                np.concatenate([logits[place], self._own_vectors[row] @ states[place]]),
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
