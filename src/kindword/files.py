"""Writing a file so that it is either whole or as it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError

from kindword.errors import SetupError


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
