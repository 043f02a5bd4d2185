"""Kind, private replies on an ordinary CPU, and a pointer to a human when one is needed."""

from typing import TYPE_CHECKING, Any

from kindword.errors import InputError, KindwordError, SetupError
from kindword.labels import Emotion, Kind, Level
from kindword.results import Assessment, Reply
from kindword.settings import Sampling

if TYPE_CHECKING:
    from kindword.responder import Responder

__all__ = [
    "Assessment", "Emotion", "InputError", "Kind", "KindwordError", "Level", "Reply", "Responder", "Sampling",
    "SetupError",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    # Loading ONNX Runtime waits until it is needed, so that `kindword --help` is quick.
    if name == "Responder":
        from kindword.responder import Responder

        return Responder
    raise AttributeError(f"module 'kindword' has no attribute {name!r}")
