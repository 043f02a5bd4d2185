"""Our own files: each is written whole or left as it was, and a damaged one is named."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from safetensors import SafetensorError

from kindword.errors import SetupError

Stored = TypeVar("Stored")


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Gives a draft to write, which then takes the place of `file`."""
    draft = file.with_name(f"{file.name}.partial")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(file)
    except (OSError, SafetensorError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SetupError(f"Cannot write {file} ({cause}): free some space, or choose another folder.") from error
    finally:
        if draft.exists():
            draft.unlink()


def write_whole(file: Path, text: str) -> None:
    with replacing(file) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def read_stored(file: Path, parse: Callable[[Any], Stored], version: int | None = None) -> Stored:
    """A trained model's JSON file, whose `format` must be `version`."""
    try:
        stored = json.loads(file.read_bytes())
        if version and (found := stored.pop("format")) != version:
            raise SetupError(f"{file} has format {found}: upgrade kindword to read it.")
        return parse(stored)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise SetupError(f"{file} is damaged or missing: restore it or train the model again.") from error


def key_of(*inputs: object) -> str:
    """A short name for what is made from these inputs."""
    return hashlib.sha256(json.dumps(inputs, default=str).encode()).hexdigest()[:12]
