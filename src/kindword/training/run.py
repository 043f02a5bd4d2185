"""A run's folder: what was asked for, with which versions, and how far it got."""

import json
import platform
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from kindword.corpus import Pair
from kindword.errors import InputError, SetupError
from kindword.files import read_stored, replacing, write_whole
from kindword.generation.model_folder import RUN
from kindword.run_settings import Training

FORMAT = 1
CURVES = "curves.csv"
SEEN = "seen.npy"
CHECKPOINT = "checkpoint.safetensors"
PACKAGES = ("kindword", "torch", "transformers", "tokenizers", "numpy", "onnxruntime", "simplemma")


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}


@dataclass(frozen=True)
class Outcome:
    steps: int
    minutes: float  # of the generator's training, since it was last started or resumed
    size: int  # parameters
    pairs: dict[str, int]  # by emotion
    graph: dict[str, int]


@dataclass(frozen=True)
class Run:
    settings: Training
    digests: dict[str, str]  # of each input
    files: dict[str, Any]  # as they were named, for a reader
    processes: int
    versions: dict[str, str] = field(default_factory=versions)
    outcome: Outcome | None = None  # None until it is finished

    def save(self, folder: Path) -> None:
        write_whole(folder / RUN, json.dumps({"format": FORMAT, **asdict(self)}, indent=2, default=str))

    @classmethod
    def load(cls, folder: Path) -> "Run":
        if not (folder / RUN).is_file():
            raise InputError(f"{folder} is not a training run: it has no {RUN}.")
        return read_stored(folder / RUN, TypeAdapter(cls).validate_python, FORMAT)

    def differences(self, other: "Run") -> list[str]:
        """What would make the two end on other weights."""
        ours, theirs = (asdict(one.settings) | one.digests for one in (self, other))
        if not (self.outcome or other.outcome):
            ours["processes"], theirs["processes"] = self.processes, other.processes
        return sorted(name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name))


def save_seen(pairs: Sequence[Pair], folder: Path) -> None:
    """Hashes of the training pairs, so that a test set can be cleared of them."""
    with replacing(folder / SEEN) as draft, draft.open("wb") as stream:
        np.save(stream, np.unique([pair.fingerprint for pair in pairs]))


def unseen(pairs: Sequence[Pair], folder: Path) -> list[Pair]:
    try:
        seen = np.isin([pair.fingerprint for pair in pairs], np.load(folder / SEEN))
    except (OSError, ValueError, EOFError) as error:
        raise SetupError(f"{folder / SEEN} is damaged or missing: restore it or train again.") from error
    return [pair for pair, known in zip(pairs, seen, strict=True) if not known]
