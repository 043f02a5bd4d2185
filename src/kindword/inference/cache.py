"""Prepared models on disk. A folder in the cache is either whole or absent."""

import json
import os
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path
from safetensors import SafetensorError

from kindword.errors import SetupError

MANIFEST = "manifest.json"


def home() -> Path:
    return Path(os.environ.get("KINDWORD_HOME") or user_cache_path("kindword"))


def prepared(key: str, build: Callable[[Path], object], within: Path | None = None) -> Path:
    """The folder for `key`, in the cache or `within` another, built first if it is missing or damaged."""
    root = within or home()
    folder = root / key
    if _is_whole(folder):
        return folder
    from filelock import FileLock  # slow to import, and only a first run needs it

    draft = root / f"{key}.partial"
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / f"{key}.lock"):
            if not _is_whole(folder):  # another process may have built it while we waited
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                build(draft)
                files = filter(Path.is_file, draft.rglob("*"))
                checksums = {file.relative_to(draft).as_posix(): _checksum(file) for file in files}
                (draft / MANIFEST).write_text(json.dumps(checksums))
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
    except (OSError, SafetensorError) as error:
        shutil.rmtree(draft, ignore_errors=True)
        raise SetupError(
            f"Cannot write to the cache at {root} ({getattr(error, 'strerror', None) or error}): "
            f"free some space there, or {'choose' if within else 'set KINDWORD_HOME to'} another folder."
        ) from error
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        checksums = json.loads((folder / MANIFEST).read_bytes())
        return bool(checksums) and all(_checksum(folder / name) == kept for name, kept in checksums.items())
    except (OSError, ValueError, AttributeError):
        return False


def _checksum(file: Path) -> int:
    """Damaged weights would still load, and then write nonsense to someone, so every byte is checked."""
    checksum = 0
    with file.open("rb") as stream:
        while chunk := stream.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
