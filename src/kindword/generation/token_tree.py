"""Sequences that share their starts, in one key/value cache that ONNX Runtime writes in place."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from kindword.arrays import Floats
from kindword.inference.session import Session

HIDDEN = np.finfo(np.float32).min


@dataclass(eq=False)
class Node:
    """A token, after all those before it."""

    token: int
    slots: list[int]  # in the cache, of each token up to this one
    children: dict[int, "Node"] = field(default_factory=dict)
    logits: Floats = field(init=False)
    state: Floats = field(init=False)


class TokenTree:
    """One pass over the weights reads any number of new tokens, wherever in the tree they are."""

    def __init__(self, session: Session, room: int) -> None:
        self._session, self._binding = session, session.io_binding()
        past = [port for port in session.get_inputs() if port.name.startswith("past.")]
        _, heads, _, head_width = past[0].shape
        self._widths = {port.name: port.shape[-1] for port in session.get_outputs() if port.name in ("logits", "state")}
        self._cache = np.zeros((len(past), 1, heads, 0, head_width), np.float32)
        # Attention ignores given positions when its cache is empty, so the first slot is left unused.
        self.used = 1
        self._waiting: list[tuple[Node, Floats]] = []
        self._enlarge(1 + room)

    def graft(self, start: Sequence[int], cache: Floats) -> Node:
        """Add tokens whose `cache` is known, after those in the slots `start`."""
        slots = self._reserve(cache.shape[3])
        self._cache[..., slots.start : slots.stop, :] = cache
        return Node(-1, [*start, *slots])

    def cache_of(self, node: Node) -> Floats:
        return self._cache.take(node.slots, axis=3)

    def child(self, parent: Node, token: int, conditioning: Floats) -> Node:
        """A new one has no logits or state until `read`."""
        if token not in parent.children:
            parent.children[token] = Node(token, [*parent.slots, *self._reserve(1)])
            self._waiting.append((parent.children[token], conditioning))
        return parent.children[token]

    def read(self, last_only: bool = False) -> None:
        if not self._waiting:
            return
        nodes, conditioning = zip(*self._waiting, strict=True)
        self._waiting = []
        mask = np.full((1, 1, len(nodes), self.used), HIDDEN)
        for row, node in zip(mask[0, 0], nodes, strict=True):
            row[node.slots] = 0
        wanted = np.arange(len(nodes), dtype=np.int64)[-1 if last_only else 0 :]
        inputs = {
            "ids": np.array([[node.token for node in nodes]], np.int64),
            "positions": np.array([[len(node.slots) - 1 for node in nodes]], np.int64),
            "conditioning": np.array([conditioning]),
            "mask": mask,
            "last_slot": np.array([self.used - 1], np.int32),
            "total": np.array(self.used, np.int32),
            "wanted": wanted,
        }
        for name, values in inputs.items():
            self._binding.bind_cpu_input(name, values)
        outputs = {name: np.empty((1, len(wanted), width), np.float32) for name, width in self._widths.items()}
        for name, buffer in outputs.items():
            self._binding.bind_output(name, "cpu", 0, np.float32, buffer.shape, buffer.ctypes.data)
        self._session.run_with_iobinding(self._binding)
        for at, logits, state in zip(wanted, outputs["logits"][0], outputs["state"][0], strict=True):
            nodes[at].logits, nodes[at].state = logits, state

    def _reserve(self, count: int) -> range:
        self.used += count
        if self.used > self._cache.shape[3]:
            self._enlarge(2 * self.used)
        return range(self.used - count, self.used)

    def _enlarge(self, room: int) -> None:
        """One buffer is both `past` and `present`, so that a pass copies nothing."""
        old = self._cache
        self._cache = np.zeros((*old.shape[:3], room, old.shape[4]), np.float32)
        self._cache[..., : old.shape[3], :] = old
        for slot, buffer in enumerate(self._cache):
            self._binding.bind_input(f"past.{slot}", "cpu", 0, np.float32, buffer.shape, buffer.ctypes.data)
            self._binding.bind_output(f"present.{slot}", "cpu", 0, np.float32, buffer.shape, buffer.ctypes.data)
